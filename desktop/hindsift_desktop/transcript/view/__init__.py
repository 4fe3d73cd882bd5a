"""Laying out, painting, scrolling and selecting the rows of a transcript."""
