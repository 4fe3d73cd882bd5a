"""Keeping the library and its index up to date, in whichever process holds the lock."""
