"""Reading a session."""
