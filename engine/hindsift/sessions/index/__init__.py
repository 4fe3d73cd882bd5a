"""The n-gram index. It is derived from the library, and a search is right with or without it."""
