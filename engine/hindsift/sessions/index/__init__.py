"""The index of grams, words and vectors. It is derived from the library, and a search is right with or without it."""
