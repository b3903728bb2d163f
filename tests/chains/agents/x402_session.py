"""Pays with x402's own MCP client, which needs the older SDK. Usage: URL JSON_ARGUMENTS KEY"""

import asyncio
import json
import sys

from eth_account import Account
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client
from x402 import x402Client
from x402.mcp.client import x402MCPSession
from x402.mechanisms.evm.exact.register import register_exact_evm_client


async def pay(url, arguments, key):
    wallet = x402Client()
    register_exact_evm_client(wallet, Account.from_key(key))
    async with streamable_http_client(url) as (read, write, _), ClientSession(read, write) as mcp:
        session = x402MCPSession(mcp, wallet)
        await session.initialize()
        tools = [tool.name for tool in (await session.list_tools()).tools]
        joined = await session.call_tool("join_queue", json.loads(arguments))
        ticket = joined.raw_result.structuredContent
        left = await session.call_tool("leave_queue", {"token": ticket["token"]})
    receipt = joined.payment_response.model_dump()
    answer = {"tools": tools, "ticket": ticket, "receipt": receipt}
    print(json.dumps(answer | {"left": left.raw_result.structuredContent}))


if __name__ == "__main__":
    asyncio.run(pay(*sys.argv[1:]))
