"""Hindsift's window."""
