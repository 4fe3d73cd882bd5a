"""Plumbing: the state folder, threads and lazy exports."""
