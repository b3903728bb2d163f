"""How a join is described to x402's directories.

Clients echo this in a request header, and API Gateway takes 10 KB of those, so it is kept short.
"""

from typing import Any

_FIELDS = {
    "queue": {"type": "string", "description": "An id from GET /queues"},
    "name": {"type": "string"},
    "party": {"type": "integer"},
    "contact": {"type": "string"},
    "callbackUrl": {"type": "string"},
}
_REQUIRED = ["queue", "name"]
_INPUT = {"type": "object", "properties": _FIELDS, "required": _REQUIRED}
_OUTPUT = {
    "type": "object",
    "properties": {
        "ticketId": {"type": "string"},
        "token": {"type": "string"},
        "position": {"type": "integer"},
        "positionUrl": {"type": "string"},
        "eta": {"type": "object"},
        "refundClaim": {"type": "object"},
    },
}
_EXAMPLE_OUTPUT = {"ticketId": "tkt_0123456789ab", "position": 3, "eta": {"minutes": 12}}
_ROUTE = {"type": "http", "method": "POST", "bodyType": "json"}
_TOOL = {"type": "mcp", "toolName": "join_queue", "transport": "streamable-http"}

VERSION_1_SCHEMA = {
    "input": {
        **_ROUTE,
        "bodyFields": {
            name: {**field, "required": name in _REQUIRED} for name, field in _FIELDS.items()
        },
    },
    "output": _OUTPUT,
}


def bazaar_route(queue_id: str) -> dict[str, Any]:
    return _bazaar(_ROUTE, {"body": _example(queue_id)}, {"body": _INPUT})


def bazaar_tool(queue_id: str) -> dict[str, Any]:
    parts = {"inputSchema": _INPUT, "example": _example(queue_id)}
    return _bazaar(_TOOL, parts, {name: {"type": "object"} for name in parts})


def _example(queue_id: str) -> dict[str, Any]:
    return {"queue": queue_id, "name": "Guest", "party": 1}


def _bazaar(
    constants: dict[str, str], parts: dict[str, Any], part_schemas: dict[str, Any]
) -> dict[str, Any]:
    """The extension is its `info`, and a JSON Schema that `info` satisfies."""
    fields = {name: {"type": "string", "const": value} for name, value in constants.items()}
    fields |= part_schemas
    return {
        "info": {
            "input": constants | parts,
            "output": {"type": "json", "example": _EXAMPLE_OUTPUT},
        },
        "schema": {
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "type": "object",
            "properties": {
                "input": {"type": "object", "properties": fields, "required": list(fields)},
                "output": {"type": "object", "properties": {"example": _OUTPUT}},
            },
            "required": ["input"],
        },
    }
