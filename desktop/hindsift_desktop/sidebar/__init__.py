"""Searching sessions as you type."""
