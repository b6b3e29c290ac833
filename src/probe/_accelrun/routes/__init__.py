"""A folder for each accelerated library. Its class `Adapter` adds the routes, and watches the library."""
