"""Hindsift as a tool for agents."""
