"""What agents use: the MCP server, and instructions built from the configuration."""
