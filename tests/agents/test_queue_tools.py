import pytest

from tests.agents.client import McpClient
from tests.paid_queue.paid_counter import PRICE, PaidCounter
from tests.support import facilitator
from tests.support.calls import writing
from tests.support.counter import refusal
from tests.support.receiver import receiving
from tests.support.stack import ok

GUEST = {"queue": "desk", "name": "Guest"}
KEYED = GUEST | {"idempotencyKey": "key-4c7e19a0b35d82f6"}


def payment(counter, rail="evm", version=2):
    return counter.sign_payment(rail).decoded_header(version)


@pytest.mark.parametrize(("rail", "version"), [("evm", 2), ("solana", 2), ("evm", 1)])
def test_an_agent_pays_follows_its_ticket_leaves_and_is_refunded(
    counter, mcp, stack, rail, version
):
    assert mcp.call("list_queues") == ok(stack.http.get("/queues"))
    challenge = mcp.refused("join_queue", **GUEST)
    assert (challenge["x402Version"], challenge["resource"]["url"]) == (
        2,
        "https://stanchion.test/mcp",
    )
    assert [each["amount"] for each in challenge["accepts"]] == [str(PRICE)] * 2
    assert "x402/payment" in challenge["error"]

    joined = mcp.try_call("join_queue", payment(counter, rail, version), **GUEST)

    ticket, receipt = joined["structuredContent"], joined["_meta"]["x402/payment-response"]
    assert receipt["success"] is True
    assert receipt["transaction"]
    assert mcp.call("get_position", token=ticket["token"]) == counter.position(ticket)
    assert mcp.refused("claim_refund", token=ticket["token"])["error"] == "REFUND_NOT_DUE"
    assert mcp.call("leave_queue", token=f" {ticket['positionUrl']}\n")["refunded"] is True
    stack.deliver()
    assert mcp.call("claim_refund", token=ticket["token"])["payout"]["status"] == "paid"
    assert counter.audit() == {"kept": 0, "refunded": PRICE, "owed": 0}


def test_a_facilitator_without_version_2_gets_a_version_1_challenge(counter, mcp, fake):
    fake.versions = {1}
    challenge = mcp.refused("join_queue", **GUEST)
    assert (challenge["x402Version"], challenge["accepts"][0]["maxAmountRequired"]) == (1, "10000")


def test_pending_never_looks_like_a_challenge_and_never_charges_twice(counter, mcp, fake):
    first = payment(counter)
    fake.script("settle", facilitator.drops_reply)

    answers = [
        mcp.try_call("join_queue", each, **KEYED) for each in (first, None, payment(counter))
    ]

    for answer in answers:
        pending = answer["structuredContent"]
        assert (answer["isError"], pending["error"]) == (True, "SETTLEMENT_PENDING")
        assert pending["retryAfter"] == 3
        assert "accepts" not in str(answer)
        assert "x402Version" not in str(answer)
    ticket = mcp.call("join_queue", first, **KEYED)
    recovered = mcp.try_call("join_queue", **KEYED)
    assert recovered["structuredContent"] == ticket
    assert recovered["_meta"]["x402/payment-response"]["network"] == "eip155:84532"
    assert counter.audit() == {"kept": PRICE, "refunded": 0, "owed": 0}


def test_a_new_payment_that_is_no_good_does_not_hide_a_pending_one(counter, mcp, fake):
    fake.script("settle", facilitator.drops_reply)
    mcp.refused("join_queue", payment(counter), **KEYED)
    too_little = counter.sign_payment(amount=1)

    for wrong in (too_little.decoded_header(2), "text"):
        assert mcp.refused("join_queue", wrong, **KEYED)["error"] == "SETTLEMENT_PENDING"
    headers = too_little.headers() | {"idempotency-key": KEYED["idempotencyKey"]}
    assert refusal(counter.try_join(headers)) == (503, "SETTLEMENT_PENDING")


def test_a_pending_payment_that_the_agent_has_lost_is_refunded_and_frees_its_key(
    counter, mcp, fake
):
    fake.script("settle", facilitator.drops_reply)
    mcp.refused("join_queue", payment(counter), **KEYED)

    counter.wait(minutes=3)

    assert counter.audit() == {"kept": 0, "refunded": PRICE, "owed": 0}
    assert mcp.refused("join_queue", **KEYED)["accepts"]


def test_a_crash_after_the_money_has_moved_is_mended_by_a_retry(counter, mcp, stack, wire):
    paid = payment(counter)
    with pytest.raises(AssertionError, match="Server Error"), wire.crashing(writing("ticket")):
        mcp.try_call("join_queue", paid, **GUEST)
    stack.advance(40)
    assert mcp.call("join_queue", paid, **GUEST)["position"] == 1
    assert counter.audit() == {"kept": PRICE, "refunded": 0, "owed": 0}


def test_a_refused_payment_gets_a_new_challenge_and_no_ticket(counter, mcp, fake):
    fake.script("settle", facilitator.refuses())
    for wrong in (payment(counter), "text", {"x402Version": 2}):
        challenge = mcp.refused("join_queue", wrong, **GUEST)
        assert challenge["accepts"]
        assert "x402/payment" not in challenge["error"]
    assert counter.tickets() == []


def test_a_payment_buys_one_ticket_whichever_way_it_is_sent(counter, mcp):
    signed = counter.sign_payment()
    ticket = ok(counter.try_join(signed.headers(2)))

    assert mcp.call("join_queue", signed.decoded_header(2), **GUEST) == ticket
    other = mcp.refused("join_queue", signed.decoded_header(2), queue="desk", name="Other")
    assert other["paymentUsed"] is True
    assert len(counter.tickets()) == 1


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"name": ""}, "name"),
        ({"party": 0}, "party"),
        ({"idempotencyKey": "short"}, "idempotencyKey"),
        ({"callbackUrl": "https://localhost/"}, "callbackUrl"),
    ],
)
def test_a_mistake_is_named_before_a_payment_is_asked_for(counter, mcp, wrong, cause):
    assert mcp.refused("join_queue", **GUEST | wrong)["message"].startswith(f"{cause}: ")


@pytest.mark.parametrize(("queue", "code"), [("desk", "QUEUE_CLOSED"), ("dsek", "UNKNOWN_QUEUE")])
def test_a_queue_that_cannot_be_joined_asks_for_no_payment_and_takes_none(
    counter, mcp, queue, code
):
    ok(counter.operator.post("/queues/desk/close"))
    for paid in (None, payment(counter)):
        assert mcp.refused("join_queue", paid, queue=queue, name="Guest")["error"] == code
    assert counter.received().total() == 0


def test_tools_and_routes_share_the_limit_on_paid_joins(counter, mcp):
    counter.configure('[hold_policy]\njoin_price = "$0.01"\npaid_joins_per_address_per_hour = 1')
    counter.buy()
    limited = mcp.refused("join_queue", payment(counter), **GUEST)
    assert (limited["error"], limited["retryAfter"]) == ("RATE_LIMITED", 3600)


def test_tools_and_routes_share_an_addresss_places_but_an_operator_has_no_limit(stack, fake, mcp):
    counter = PaidCounter(stack, fake, price="$0", more="max_places_per_address = 1")
    assert "_meta" not in mcp.try_call("join_queue", **GUEST)

    assert refusal(counter.try_join()) == (429, "TOO_MANY_PLACES")
    assert mcp.refused("join_queue", **GUEST)["error"] == "TOO_MANY_PLACES"
    assert McpClient(stack.http, **{"x-test-source-ip": "192.0.2.2"}).call("join_queue", **GUEST)
    assert McpClient(counter.operator).call("join_queue", **GUEST)["position"] == 3


def test_an_agent_is_told_of_its_turn(counter, mcp, stack):
    with receiving(stack) as agent:
        ticket = mcp.call("join_queue", payment(counter), **GUEST, callbackUrl=f"{agent.url}/hook")
        agent.secrets["/hook"] = ticket["callbackSecret"]
        ok(counter.try_call_next())
        stack.deliver()
    assert agent.types() == ["ticket.called"]


def test_a_forged_token_is_bad(counter, mcp):
    forged = counter.buy()["token"][:-1] + "x"
    for tool in ("get_position", "leave_queue", "claim_refund"):
        assert mcp.refused(tool, token=forged)["error"] == "BAD_TOKEN"
