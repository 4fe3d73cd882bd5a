"""Checking claims against the pages that they cite."""
