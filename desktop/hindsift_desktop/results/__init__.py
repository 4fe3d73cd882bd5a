"""The Web tab."""
