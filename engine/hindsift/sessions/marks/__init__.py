"""What the user adds to sessions: stars, titles, tags, notes and bookmarks."""
