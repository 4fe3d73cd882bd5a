"""Finding a session from what one half remembers."""
