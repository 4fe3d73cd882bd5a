"""Asking providers: selection, pacing, the cache, the request log and fusion."""
