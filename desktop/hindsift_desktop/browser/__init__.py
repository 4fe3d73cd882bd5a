"""The browser panel: Reader, Live and briefs."""
