"""Records what ran where. Nothing here decides where a call runs."""
