"""Search providers and page fetching."""
