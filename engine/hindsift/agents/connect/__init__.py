"""Registering the MCP server with an agent."""
