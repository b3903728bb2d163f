"""The MCP server's route. Only its function carries the SDK."""

from typing import Annotated, Any

from fastapi import Depends, Request, Response

from stanchion.agents.tools.tool import Caller
from stanchion.paid_queue.api.dependencies import OptionalOperatorDep, queue_api
from stanchion.web.routes import PublicUrlDep, SourceAddressDep, runtime_of

api = queue_api("Agents")
_JSON_RPC = {"application/json": {"schema": {"type": "object"}}}
_REFUSED: dict[str, Any] = {"description": "Refused by MCP's transport", "content": {"*/*": {}}}


async def _caller(
    request: Request, url: PublicUrlDep, address: SourceAddressDep, operator: OptionalOperatorDep
) -> Caller:
    return Caller(
        runtime=runtime_of(request),
        public_url=url,
        address=address,
        is_operator=operator is not None,
    )


@api.route(
    "POST",
    "/mcp",
    responses={202: {"description": "A notification was taken"}, "4XX": _REFUSED},
    openapi_extra={"requestBody": {"required": True, "content": _JSON_RPC}},
)
async def serve_mcp(request: Request, caller: Annotated[Caller, Depends(_caller)]) -> Response:
    """One JSON-RPC message of the Model Context Protocol. There are no sessions."""
    # The SDK takes a second to import, which the sandbox and the command line need not wait for.
    from stanchion.agents import mcp_server

    return await mcp_server.answer(request, caller)
