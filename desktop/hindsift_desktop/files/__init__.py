"""Files that agents changed: their history, recovering them, and saving text to disk."""
