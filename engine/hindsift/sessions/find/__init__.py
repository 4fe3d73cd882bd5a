"""Session search: the query language, exact ranking, and snippets."""

from hindsift.sessions.find.filters import Filters
from hindsift.sessions.find.hits import Hit, Hits, Sort, Within
from hindsift.sessions.find.query import LONGEST_QUERY, Query, match_spans, parse_query

__all__ = ["LONGEST_QUERY", "Filters", "Hit", "Hits", "Query", "Sort", "Within", "match_spans", "parse_query"]
