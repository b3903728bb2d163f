"""MCP's messages, written by hand. `tests/chains` has the official clients."""

import json

from tests.support.stack import ok

HEADERS = {"accept": "application/json, text/event-stream", "mcp-protocol-version": "2025-11-25"}


class McpClient:
    def __init__(self, http, **headers):
        self.http = http
        self.headers = HEADERS | headers

    def send(self, method, **params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return ok(self.http.post("/mcp", json=message, headers=self.headers))

    def tools(self):
        return {tool["name"]: tool for tool in self.send("tools/list")["result"]["tools"]}

    def try_call(self, tool, payment=None, /, **arguments):
        meta = {"_meta": {"x402/payment": payment}} if payment else {}
        result = self.send("tools/call", name=tool, arguments=arguments, **meta)["result"]
        (text,) = result["content"]
        assert json.loads(text["text"]) == result["structuredContent"]
        return result

    def call(self, tool, payment=None, /, **arguments):
        result = self.try_call(tool, payment, **arguments)
        assert not result["isError"], result
        return result["structuredContent"]

    def refused(self, tool, payment=None, /, **arguments):
        result = self.try_call(tool, payment, **arguments)
        assert result["isError"], result
        return result["structuredContent"]
