"""Answering one MCP request with the official SDK."""

import json
from functools import partial
from typing import Any

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.types import Message

from stanchion.agents.tools.deployed import deployed_tools
from stanchion.agents.tools.tool import Caller, Tool
from stanchion.web.requests import MAX_BODY_BYTES

# The SDK's default admits only localhost, to guard a private server from DNS rebinding. This one is
# public and trusts no cookie. API Gateway checks the host, and AllowedOrigins the origin.
_SECURITY = TransportSecuritySettings(enable_dns_rebinding_protection=False)


async def answer(request: Request, caller: Caller) -> Response:
    """Lambda freezes a process between requests, so each has its own server and lifespan."""
    server = _server(caller)
    server.streamable_http_app(
        stateless_http=True,
        json_response=True,
        transport_security=_SECURITY,
        max_request_body_size=MAX_BODY_BYTES,
    )
    sent: list[Message] = []

    async def send(message: Message) -> None:
        sent.append(message)

    async with server.session_manager.run():
        await server.session_manager.handle_request(request.scope, request.receive, send)
    start, *parts = sent
    body = b"".join(part.get("body", b"") for part in parts)
    return Response(body, start["status"], Headers(raw=start["headers"]))


def _server(caller: Caller) -> Server[Any]:
    tools = {tool.name: tool for tool in deployed_tools(caller.runtime.settings)}

    async def list_tools(_context: ServerRequestContext, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(tool) for tool in tools.values()])

    return Server(
        "stanchion",
        version="1",
        instructions=(
            "Joins queues and restaurant waitlists for a guest. Keep the token that a join "
            f"returns. The full instructions are at {caller.public_url}/skill.md."
        ),
        on_list_tools=list_tools,
        on_call_tool=partial(_call_tool, tools, caller),
    )


def _described(tool: Tool[Any]) -> types.Tool:
    """With no output schema, against which clients would check a payment challenge too."""
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.input_schema,
        annotations=types.ToolAnnotations(
            read_only_hint=tool.is_read_only, destructive_hint=tool.is_destructive
        ),
    )


async def _call_tool(
    tools: dict[str, Tool[Any]],
    caller: Caller,
    _context: ServerRequestContext,
    params: types.CallToolRequestParams,
) -> types.CallToolResult:
    if (tool := tools.get(params.name)) is None:
        raise MCPError(types.INVALID_PARAMS, f"No such tool. There are: {', '.join(tools)}.")
    meta = dict(params.meta or {})
    result = await run_in_threadpool(tool.call, caller, params.arguments or {}, meta)
    return types.CallToolResult(
        content=[types.TextContent(text=json.dumps(result.content, ensure_ascii=False))],
        structured_content=result.content,
        is_error=result.is_error,
        _meta=result.meta,
    )
