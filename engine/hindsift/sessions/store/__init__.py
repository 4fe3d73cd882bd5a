"""The SQLite library, which holds the truth. The search index is derived from it."""
