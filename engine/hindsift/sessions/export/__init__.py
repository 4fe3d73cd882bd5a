"""A session, or a part of one, as a file that shows its text and does nothing else."""
