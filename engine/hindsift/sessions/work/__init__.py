"""What agents did: steps, changed files, and what can be made of them."""
