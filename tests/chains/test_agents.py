"""The official MCP clients, the manual's agent and the directories' validators, on a sandbox."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest
from mcp import Client

from stanchion.sandbox.play.money import STARTING_BALANCE
from tests.agents.test_server import QUEUE_TOOLS, RESTAURANT_TOOLS
from tests.chains.clients import Wallet
from tests.docs.manual import ROOT
from tests.support.sandbox import TIMEOUT_SECONDS, launched
from tests.support.stack import ok

AGENTS = Path(__file__).with_name("agents")
EXAMPLE = ROOT / "examples/agent/join.py"
PAYING_CLIENTS = {
    "x402 on mcp 1": [ROOT / ".tools/mcp-1/bin/python", AGENTS / "x402_session.py"],
    "@modelcontextprotocol/sdk": ["node", AGENTS / "typescript.mjs", "1"],
    "@modelcontextprotocol/client": ["node", AGENTS / "typescript.mjs", "2"],
}
GUEST = {"queue": "dining-room", "name": "Ada"}
PRICE = 10_000
KNOWN_WARNINGS = {
    "info OPENAPI_CONTACT_MISSING",
    "warn L2_AUTH_MODE_MISSING",  # Of the keyed routes, since it knows no bearer scheme.
    "warn L2_DYNAMIC_PRICE_INCOMPLETE",
    "warn L2_ROUTE_COUNT_HIGH",
}
"""Every stack has the same document, which therefore names no contact and no bounds of prices."""


@pytest.fixture(scope="module")
def sandbox():
    with launched() as sandbox:
        yield sandbox


def output_of(*command):
    ran = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


def spent_by(sandbox, wallet):
    sandbox.sweep()
    facilitator = ok(sandbox.http.get("/info"))["payment"]["rails"][0]["facilitator"]
    balances = facilitator.removesuffix("/facilitator")
    return STARTING_BALANCE - ok(sandbox.http.get(f"{balances}/balances/{wallet.address}"))["units"]


@contextmanager
def example_agent(sandbox, wallet, **environment):
    """The running example, and its ticket's link."""
    command = [sys.executable, EXAMPLE, sandbox.url, *GUEST.values()]
    environment |= os.environ | {"PRIVATE_KEY": wallet.key}
    # A shell's background job ignores Ctrl-C, and its children inherit that.
    heed_interrupts = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, text=True, preexec_fn=heed_interrupts
    ) as agent:
        try:
            yield agent, agent.stdout.readline().split()[-1]
        finally:
            agent.kill()


@pytest.mark.parametrize("client", PAYING_CLIENTS)
def test_an_official_client_lists_the_tools_pays_and_is_refunded(sandbox, client):
    wallet = Wallet.on("evm")

    run = output_of(*PAYING_CLIENTS[client], f"{sandbox.url}/mcp", json.dumps(GUEST), wallet.key)

    assert set(run["tools"]) == QUEUE_TOOLS | RESTAURANT_TOOLS
    assert (run["receipt"]["success"], run["receipt"]["payer"]) == (True, wallet.address.lower())
    assert (run["left"]["refunded"], run["left"]["amount"]) == (True, "$0.01")
    assert spent_by(sandbox, wallet) == 0
    payout = ok(sandbox.http.get(run["ticket"]["positionUrl"]))["refund"]["payout"]
    assert payout["status"] == "paid"
    assert payout["transaction"] != run["receipt"]["transaction"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_official_python_client_calls_a_restaurants_tools(sandbox, mode):
    async def visit():
        async with Client(f"{sandbox.url}/mcp", mode=mode) as client:

            async def call(tool, **arguments):
                return (await client.call_tool(tool, arguments)).structured_content

            assert len((await client.list_tools()).tools) == len(QUEUE_TOOLS | RESTAURANT_TOOLS)
            (restaurant,) = (await call("list_restaurants"))["data"]
            party = {"location_id": restaurant["id"], "party_size": 2}
            quote = await call("quote_waitlist", **party)
            guest = {"first_name": "Ada", "phone": "(212) 555-0171"}
            link = (await call("join_waitlist", **party, guest=guest))["guest_url"]
            place = await call("get_waitlist_place", token=link)
            assert place["quoted_wait"] == quote["wait_minutes"]
            return await call("leave_waitlist", token=link)

    assert asyncio.run(visit())["status"] == "removed_by_guest"


def test_the_example_pays_and_waits_for_its_turn(sandbox):
    wallet, operator = Wallet.on("evm"), sandbox.client(sandbox.key())
    with example_agent(sandbox, wallet) as (agent, link):
        assert spent_by(sandbox, wallet) == PRICE
        chosen = {"ticketId": ok(sandbox.http.get(link))["ticketId"]}
        ok(operator.post("/call-next/dining-room", json=chosen))
        assert agent.stdout.read() == "The ticket is called.\n"
    ok(operator.post(f"/serve/{chosen['ticketId']}"))
    assert spent_by(sandbox, wallet) == 0


def test_the_example_finds_its_ticket_after_a_crash_and_gives_it_up_when_interrupted(sandbox):
    wallet, key = Wallet.on("evm"), "key-4c7e19a0b35d82f6"
    with example_agent(sandbox, wallet, JOIN_KEY=key) as (_, link):
        pass
    with example_agent(sandbox, wallet, JOIN_KEY=key) as (agent, found):
        assert (found, spent_by(sandbox, wallet)) == (link, PRICE)
        agent.send_signal(signal.SIGINT)
        assert agent.stdout.read() == "Left the queue, so the hold is returned.\n"
    assert spent_by(sandbox, wallet) == 0


def test_the_example_says_why_it_cannot_join(sandbox):
    command = [sys.executable, EXAMPLE, sandbox.url, "no-such-queue", "Ada"]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    assert ran.stderr.splitlines()[1:] == ["There is no such queue. GET /queues lists them."]


def test_the_directories_own_validators_accept_the_stack(sandbox):
    audit = output_of("node", AGENTS / "directories.mjs", sandbox.url)

    assert audit["bazaar"] == [{"valid": True}] * 2
    assert [route for route, access in audit["access"].items() if access == "paid"] == [
        "POST /join"
    ]
    assert audit["access"]["GET /queues"] == "unprotected"
    assert "POST /call-next/{id}" not in audit["access"]
    assert set(audit["warnings"]) == KNOWN_WARNINGS
