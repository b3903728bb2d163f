"""Prints the OpenAPI document that the routes describe. `make openapi` stores it."""

import json
from importlib.metadata import version
from typing import Any

from fastapi.openapi.utils import get_openapi

from stanchion.reference.catalog import ROUTES
from stanchion.web.app import build_app

GUIDANCE = (
    "GET /skill.md tells an agent what it can join here, at what price, and how. GET /queues lists "
    "the queues for free, and POST /join takes a refundable hold over x402. POST /mcp has the same "
    "as tools."
)


def document() -> str:
    openapi = get_openapi(
        title="Stanchion",
        summary="Waiting rooms, paid queues and waitlists.",
        version=version("stanchion"),
        license_info={"name": "Apache 2.0", "identifier": "Apache-2.0"},
        routes=build_app(ROUTES, runtime=None).routes,
    )
    _describe_for_x402scan(openapi)
    return json.dumps(openapi, indent=2) + "\n"


def _describe_for_x402scan(openapi: dict[str, Any]) -> None:
    """It takes only an empty `security` to mean an open route."""
    openapi["info"]["x-guidance"] = GUIDANCE
    for operations in openapi["paths"].values():
        for operation in operations.values():
            operation.setdefault("security", [])


if __name__ == "__main__":
    print(document(), end="")
