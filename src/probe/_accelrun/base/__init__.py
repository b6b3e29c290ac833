"""What every other part of the probe uses. Nothing here knows of calls or routes."""
