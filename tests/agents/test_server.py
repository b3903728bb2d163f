import io

import pytest

from stanchion.runtime.telemetry import logger
from tests.agents.client import HEADERS
from tests.support.calls import aws_error
from tests.support.stack import ok

QUEUE_TOOLS = {"list_queues", "join_queue", "get_position", "leave_queue", "claim_refund"}
RESTAURANT_TOOLS = {
    *("list_restaurants", "quote_waitlist", "join_waitlist"),
    *("get_waitlist_place", "leave_waitlist"),
}


def test_one_instance_answers_request_after_request_without_a_session(stack, mcp):
    client = {"name": "test", "version": "1"}
    hello = mcp.send("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
    assert "https://stanchion.test/skill.md" in hello["result"]["instructions"]

    notification = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    taken = stack.http.post("/mcp", json=notification, headers=HEADERS)
    assert taken.status_code == 202
    assert "mcp-session-id" not in taken.headers
    assert set(mcp.tools()) == set(mcp.tools()) == QUEUE_TOOLS | RESTAURANT_TOOLS


@pytest.mark.parametrize(
    ("left_out", "tools", "absent"),
    [
        ("stanchion_waitlist", QUEUE_TOOLS, "list_restaurants"),
        ("stanchion_paid_queue", RESTAURANT_TOOLS, "list_queues"),
    ],
)
def test_a_kind_of_line_that_is_not_deployed_has_no_tools(stack, mcp, left_out, tools, absent):
    stack.restart(**{left_out: False})
    assert set(mcp.tools()) == tools
    assert mcp.send("tools/call", name=absent)["error"]["code"] == -32602


def test_every_tool_describes_itself_and_refuses_what_it_does_not_know(mcp):
    for name, tool in mcp.tools().items():
        assert tool["description"]
        assert tool["inputSchema"]["additionalProperties"] is False
        assert "callback_url" in mcp.refused(name, callback_url="x")["message"]


def test_a_request_for_a_stream_is_told_that_there_is_none(stack):
    answer = stack.http.get("/mcp", headers={"accept": "text/event-stream"})
    assert (answer.status_code, answer.headers["allow"]) == (405, "POST")


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"", 400),
        (b"{", 400),
        (b"[]", 400),
        (b"\xff", 400),
        (b"[" * 9000, 400),
        (b" " * 70_000, 413),
    ],
    ids=["empty", "cut short", "a batch", "not UTF-8", "deep", "large"],
)
def test_a_body_that_is_no_message_is_refused(stack, body, status):
    assert stack.http.post("/mcp", content=body, headers=HEADERS).status_code == status


def test_a_plain_curl_is_answered(stack):
    message = b'{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}'
    form = {"content-type": "application/x-www-form-urlencoded"}
    assert ok(stack.http.post("/mcp", content=message, headers=form))["result"]["tools"]


def test_a_failure_is_logged_and_counted_and_tells_the_agent_only_its_id(
    counter, mcp, wire, monkeypatch, capsys
):
    def denied(call, send):
        raise aws_error("AccessDeniedException", ResponseMetadata={"HTTPStatusCode": 400})

    monkeypatch.setattr(logger.registered_handler, "stream", logs := io.StringIO())
    with wire.intercepting(denied):
        failure = mcp.refused("list_queues")

    assert (failure["error"], failure["requestId"]) == ("INTERNAL_ERROR", "request")
    assert "AccessDenied" in logs.getvalue()
    assert "AccessDenied" not in str(failure)
    assert "ServerErrors" in capsys.readouterr().out
