"""The routes for agents that need neither the MCP SDK nor the payment libraries."""

from typing import Annotated

from fastapi import Response

from stanchion.agents.instructions import llms_txt, skill_md
from stanchion.agents.services import DirectoryService
from stanchion.paid_queue.api.dependencies import queue_api
from stanchion.web.routes import PublicUrlDep, inject

api = queue_api("Agents")
DirectoryServiceDep = Annotated[DirectoryService, inject(DirectoryService)]


@api.route("GET", "/skill.md", response_class=Response)
def get_skill(directory: DirectoryServiceDep, url: PublicUrlDep) -> Response:
    """An agent's instructions for each line that it can join here, as an Agent Skill."""
    return Response(skill_md(directory.read(), url), media_type="text/markdown")


@api.route("GET", "/llms.txt", response_class=Response)
def get_llms_txt(directory: DirectoryServiceDep, url: PublicUrlDep) -> Response:
    """What can be joined here, in short, with links to the rest."""
    return Response(llms_txt(directory.read(), url), media_type="text/plain")


@api.route("GET", "/mcp", status=405, response_class=Response)
def refuse_mcp_stream() -> Response:
    """MCP clients ask for an event stream, and take only this status to mean that there is none."""
    return Response("Send MCP requests with POST.", 405, {"allow": "POST"}, "text/plain")
