"""Reranking of web results by the query, the conversation and the providers' order."""

from hindsift.research.ranking.ranker import rerank

__all__ = ["rerank"]
