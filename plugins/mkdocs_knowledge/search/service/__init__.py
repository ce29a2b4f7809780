"""Searches a vault for the commands, the Python API and the MCP server."""
