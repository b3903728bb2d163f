"""Pays for a place over MCP, and waits for the guest's turn. Ctrl-C gives the place up.

Usage: PRIVATE_KEY=0x... [JOIN_KEY=...] python join.py URL QUEUE NAME
"""

import asyncio
import os
import secrets
import sys
from typing import Any

from eth_account import Account
from mcp import Client
from x402 import x402Client
from x402.mechanisms.evm.exact.register import register_exact_evm_client
from x402.schemas import PaymentError, parse_payment_required

MOST_TO_PAY = "$1"
POLL_SECONDS = 5
MAX_TRIES = 30


async def call(
    url: str, tool: str, arguments: dict[str, Any], payment: dict[str, Any] | None = None
) -> dict[str, Any]:
    """The tool's answer, or its challenge. A retry carries the same payment, never a new one."""
    meta: Any = {"x402/payment": payment} if payment else None
    answer: dict[str, Any]
    for _ in range(MAX_TRIES):
        try:
            async with Client(f"{url}/mcp") as server:
                result = await server.call_tool(tool, arguments, meta=meta)
        except Exception:  # Whatever lost the answer, the call may have got through.
            answer = {"message": f"No answer from {url}/mcp.", "retryAfter": 2}
        else:
            answer = dict(result.structured_content)
            if not result.is_error or ("accepts" in answer and not payment):
                return answer
        if not 0 < answer.get("retryAfter", 0) < 60:
            break
        await asyncio.sleep(answer["retryAfter"])
    sys.exit(answer.get("message") or answer["error"])


async def join(url: str, guest: dict[str, Any]) -> dict[str, Any]:
    answer = await call(url, "join_queue", guest)
    if "accepts" not in answer:
        return answer
    wallet = x402Client().set_spend_controls({"max_amount_per_payment": MOST_TO_PAY})
    register_exact_evm_client(wallet, Account.from_key(os.environ["PRIVATE_KEY"]))
    try:
        payment = await wallet.create_payment_payload(parse_payment_required(answer))
    except PaymentError as error:
        sys.exit(f"Nothing was paid. {error}")
    return await call(url, "join_queue", guest, payment.model_dump(by_alias=True))


async def main(url: str, queue: str, name: str) -> None:
    key = os.environ.get("JOIN_KEY") or secrets.token_hex(16)
    print(f"If this stops, run it again with JOIN_KEY={key}", file=sys.stderr, flush=True)
    ticket = await join(url, {"queue": queue, "name": name, "idempotencyKey": key})
    hold, token = ticket["holdPolicy"]["joinPrice"], {"token": ticket["token"]}
    try:
        print(f"Number {ticket['number']}, holding {hold}: {ticket['positionUrl']}", flush=True)
        while (place := await call(url, "get_position", token))["status"] == "waiting":
            await asyncio.sleep(POLL_SECONDS)
        print(f"The ticket is {place['status']}.")
    except asyncio.CancelledError:
        print((await call(url, "leave_queue", token))["reason"].capitalize() + ".")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
