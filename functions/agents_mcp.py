"""The MCP server, the one function that has the MCP layer."""

import stanchion.agents.mcp_server  # noqa: F401 - Lambda gives imports a whole core.
from stanchion.agents.api import mcp
from stanchion.web.gateway import route_handler

serve_mcp = route_handler(mcp.serve_mcp)
