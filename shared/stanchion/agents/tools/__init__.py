"""The MCP tools of each kind of line."""
