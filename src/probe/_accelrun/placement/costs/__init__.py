"""What a call costs on each side."""
