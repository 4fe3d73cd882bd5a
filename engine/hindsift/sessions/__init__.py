"""Agents' conversations: reading, storing, indexing and finding them."""
