import json

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from stanchion.delivery.services.egress import Egress
from stanchion.paid_queue.rules.paid_join import JoinRequest
from stanchion.paid_queue.rules.ticket import Visitor
from tests.cli.terminal import run
from tests.paid_queue.paid_counter import PENDING, PaidCounter
from tests.support import facilitator
from tests.support.calls import Crash, writing
from tests.support.counter import refusal
from tests.support.receiver import receiving
from tests.support.stack import ok

KEY = {"idempotency-key": "key-4c7e19a0b35d82f6"}


@pytest.fixture
def agent(stack):
    with receiving(stack) as receiver:
        yield receiver


def join(counter, agent, path="/hook", **body):
    ticket = counter.buy(callbackUrl=agent.url + path, **body)
    agent.secrets[path] = ticket["callbackSecret"]
    return ticket


def test_a_ticket_is_told_of_its_call_its_close_and_its_refund(counter, agent, stack):
    ticket = join(counter, agent)
    stack.deliver()
    assert agent.requests == []

    for step in ("call", "put-back", "call", "serve"):
        ok(
            counter.try_call(ticket, desk="2")
            if step == "call"
            else counter.try_close(step, ticket)
        )
        stack.deliver()

    called, put_back, _, closed, paid = agent.events()
    assert called == {
        "id": agent.requests[0][1]["webhook-id"],
        "type": "ticket.called",
        "createdAt": stack.at(),
        "data": {
            "ticketId": ticket["ticketId"],
            "queueId": "desk",
            "number": 1,
            "status": "called",
            "desk": "2",
            "graceEndsAt": stack.at(minutes=5),
            "refunded": False,
            "version": 2,
        },
    }
    assert (put_back["type"], put_back["data"]["status"]) == ("ticket.put_back", "waiting")
    assert (closed["type"], closed["data"]["status"]) == ("ticket.closed", "served")
    assert paid["type"] == "refund.paid"
    assert paid["data"] == {
        "ticketId": ticket["ticketId"],
        "queueId": "desk",
        "amount": "$0.01",
        "network": "base-sepolia",
        "transaction": counter.position(ticket)["refund"]["payout"]["transaction"],
    }


@pytest.mark.parametrize("how", ["leave", "remove", "cancel", "claim", "lapse"])
def test_every_way_of_closing_is_told(counter, agent, stack, how):
    ticket = join(counter, agent)
    stack.advance(minutes=200 if how == "lapse" else 31)
    if how != "lapse":
        ok(counter.try_close(how, ticket))
    stack.sweep()
    assert agent.types() == ["refund.paid", "ticket.closed"]


def test_a_free_ticket_and_a_no_show_are_told_of_no_refund(counter, agent, stack):
    absent = join(counter, agent, "/absent")
    ok(counter.try_call(absent))
    stack.advance(minutes=5)
    ok(counter.try_close("no-show", absent))
    counter.set_price("$0")
    free = ok(counter.try_join(callbackUrl=f" {agent.url}/hook "))
    agent.secrets["/hook"] = free["callbackSecret"]
    ok(counter.try_close("serve", free))
    stack.deliver()
    assert agent.types("/absent") == ["ticket.called", "ticket.closed"]
    assert agent.types() == ["ticket.closed"]


def test_a_refund_that_is_paid_by_hand_is_told_once(stack, fake, agent):
    counter = PaidCounter(stack, fake, wallet=False)
    ok(counter.try_close("leave", join(counter, agent)))
    stack.deliver()
    assert agent.types() == ["ticket.closed"]

    (debt,) = counter.debts()
    for _ in range(2):
        counter.refunds.mark_paid(debt["id"], "0xabc")
    stack.deliver()

    assert [event["data"].get("transaction") for event in agent.events()] == [None, "0xabc"]


def test_a_callback_repeats_nothing_that_the_guest_typed(counter, agent, stack):
    ticket = join(counter, agent, name="Buy-cheap-pills", contact="spam@example.com", party=987)
    ok(counter.try_call(ticket))
    ok(counter.try_close("serve", ticket))
    stack.deliver()

    assert len(agent.requests) == 3
    sent = str(agent.requests)
    assert not any(each in sent for each in ("pills", "spam@", "party", ticket["token"]))


def test_only_the_joins_answer_holds_its_secret(counter, agent, stack):
    agent.subscribe(counter.operator, "/operator")
    ticket, other = join(counter, agent), join(counter, agent, "/other")
    paths = ["/queues/desk", "/queues/desk/tickets", f"/tickets/{ticket['ticketId']}"]
    shown = [counter.try_call(ticket), *map(counter.operator.get, paths)]
    stack.deliver()

    seen = json.dumps([*map(ok, shown), counter.position(ticket), agent.events("/operator")])
    assert ticket["callbackSecret"] not in seen
    assert agent.url not in seen
    (headers, body), *_ = (request[1:] for request in agent.requests if request[0] == "/hook")
    with pytest.raises(WebhookVerificationError):
        Webhook(other["callbackSecret"]).verify(body, headers)


@pytest.mark.parametrize("blank", [None, "", " "])
def test_a_join_without_a_url_has_no_secret(counter, blank):
    assert counter.buy(callbackUrl=blank)["callbackSecret"] is None


@pytest.mark.parametrize("price", ["$0", "$0.01"])
def test_a_retry_gets_the_same_secret(counter, agent, price):
    counter.set_price(price)
    headers = KEY | (counter.sign_payment().headers() if price != "$0" else {})
    ticket = ok(counter.try_join(headers, callbackUrl=agent.url))
    assert ok(counter.try_join(KEY, callbackUrl=agent.url)) == ticket


def test_a_join_without_a_url_has_the_digests_that_earlier_releases_stored():
    visitor = Visitor(name="Ada", party=1, contact=None)
    request = JoinRequest(queue_id="desk", visitor=visitor, idempotency_key=KEY["idempotency-key"])
    assert request.digest.startswith("4fef1ed267722577")
    assert request.key_digest.startswith("cccf68d41e6e1a8b")


def test_someone_who_has_seen_a_payment_cannot_put_their_own_url_on_its_ticket(
    counter, agent, fake
):
    payment = counter.sign_payment().headers()
    fake.script("settle", facilitator.drops_reply)
    assert refusal(counter.try_join(payment, callbackUrl=agent.url)) == PENDING
    assert refusal(counter.try_join(payment, callbackUrl=f"{agent.url}/theirs")) == PENDING

    ok(counter.try_join(payment, callbackUrl=agent.url))
    assert ok(counter.try_join(payment, callbackUrl=f"{agent.url}/theirs"), 402)["paymentUsed"]


@pytest.mark.parametrize(
    "url",
    [
        "http://agent.example.com/",
        "https://localhost/",
        "https://127.0.0.1/",
        "https://user:password@agent.example.com/",
        "agent.example.com",
        "https://agent.example.com/" + "a" * 2000,
        ["https://agent.example.com/"],
    ],
    ids=lambda url: str(url)[:30],
)
def test_a_url_that_would_not_be_called_is_refused_before_any_money_moves(counter, fake, url):
    answer = counter.try_join(counter.sign_payment().headers(), callbackUrl=url)
    assert refusal(answer) == (400, "INVALID_CALLBACK_URL")
    assert fake.called("verify") == fake.called("settle") == []


def test_a_public_name_that_resolves_to_a_private_address_is_not_called(counter, agent, stack):
    stack.provide(Egress, Egress(stack.runtime, resolve=lambda host, port: ["127.0.0.1"]))
    ok(counter.try_call(counter.buy(callbackUrl=f"https://agent.example.com:{agent.port}/")))
    assert stack.deliver()["CallbacksDelivered"] == 0
    assert agent.requests == []


@pytest.mark.parametrize("status", [302, 500])
def test_a_url_that_fails_gets_three_attempts_and_no_more(counter, agent, stack, status):
    agent.status = status
    ok(counter.try_call(join(counter, agent)))
    seen, failed = [], 0
    for seconds in (0, 29, 1, 119, 1, 3600):
        stack.advance(seconds)
        failed += stack.deliver()["CallbacksFailed"]
        seen.append(len(agent.requests))

    assert (seen, failed) == ([1, 1, 2, 2, 3, 3], 1)
    assert len({event["id"] for event in agent.events()}) == 1


def test_a_worker_that_is_cut_off_has_used_an_attempt(counter, agent, stack, wire):
    ok(counter.try_call(join(counter, agent)))
    stack.invoke("sweep_outbox")
    (payload,) = (payload for name, payload in wire.started if name == "send_callback")
    for _ in range(3):
        with pytest.raises(Crash), wire.crashing(writing("callback"), after=True):
            stack.invoke("send_callback", json.loads(payload))
        stack.advance(minutes=2)
    stack.deliver()
    assert agent.requests == []


def test_forgetting_a_guest_erases_their_url_and_stops_its_callbacks(counter, agent, stack):
    ok(counter.try_close("leave", join(counter, agent, contact="ada@example.com")))

    run("forget", "ada@example.com", "--yes")
    stack.deliver()

    assert agent.requests == []
    assert agent.url not in str(stack.items())
