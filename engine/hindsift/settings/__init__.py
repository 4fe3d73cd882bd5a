"""Settings and keys: how they are declared and where they are stored."""
