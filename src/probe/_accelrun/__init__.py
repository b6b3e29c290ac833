"""The part of accelrun that lives inside the user's Python processes. It needs only the standard library."""
