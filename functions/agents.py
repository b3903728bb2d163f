"""The routes for agents that need no layer of their own."""

from stanchion.agents.api import instructions
from stanchion.web.gateway import route_handler

get_skill = route_handler(instructions.get_skill)
get_llms_txt = route_handler(instructions.get_llms_txt)
refuse_mcp_stream = route_handler(instructions.refuse_mcp_stream)
