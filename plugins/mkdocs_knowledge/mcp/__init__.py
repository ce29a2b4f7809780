"""The MCP server, through which agents read a vault and add to it."""
