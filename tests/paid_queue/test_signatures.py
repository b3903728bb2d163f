"""Tokens and records, checked without the product's own signing code."""

import base64

from cryptography.hazmat.primitives import hashes, hmac
from pydantic_core import from_json, to_json

from tests.support.counter import SIGNING_SECRET, refusal
from tests.support.stack import ok


def mac(payload, secret=SIGNING_SECRET):
    signer = hmac.HMAC(secret.encode(), hashes.SHA256())
    signer.update(payload)
    return signer.finalize().hex()


def in_order(value):
    return {key: in_order(value[key]) for key in sorted(value)} if type(value) is dict else value


def signed_part(record):
    return to_json(in_order({key: value for key, value in record.items() if key != "signature"}))


def token_of(payload, secret=SIGNING_SECRET):
    return f"{base64.urlsafe_b64encode(payload).decode().rstrip('=')}.{mac(payload, secret)}"


def test_every_record_is_signed_over_its_sorted_compact_utf8_json(counter, stack):
    absent, served, left = (counter.buy(name='Zoë "李" \\ 🙂') for _ in range(3))
    ok(counter.try_call_next())
    stack.advance(minutes=5)
    endings = {"no-show": absent, "serve": served, "leave": left, "claim": left}
    records = [ok(counter.try_close(how, ticket)) for how, ticket in endings.items()]
    for record in (served, served["refundClaim"], *records):
        assert record["signature"] == mac(signed_part(record))


def test_a_token_is_signed_json_that_names_nobody(counter):
    counter.buy(), counter.buy()
    ticket = counter.buy(name="Ada", contact="ada@example.com")
    payload = base64.urlsafe_b64decode(ticket["token"].partition(".")[0] + "==")
    assert from_json(payload) == {
        "queueId": "desk",
        "ticketId": ticket["ticketId"],
        "joinedAt": counter.stack.at(),
        "quotedEta": counter.stack.at(minutes=12),
    }
    assert ticket["token"] == token_of(signed_part(from_json(payload)))


def test_a_token_of_the_first_release_still_works(counter):
    ticket = counter.buy()
    older = {"token": token_of(signed_part({"queueId": "desk", "ticketId": ticket["ticketId"]}))}
    assert counter.position(older) == counter.position(ticket)
    assert ok(counter.try_close("leave", older))["refunded"] is True


def test_an_altered_or_forged_token_is_bad(counter, stack):
    ticket, other = counter.buy(), counter.buy()
    payload, _, signature = ticket["token"].partition(".")
    for token in (
        ticket["ticketId"],
        payload,
        f"{payload}.",
        f"{payload}=.{signature}",
        f"{payload}.{signature[:-1]}",
        f"{payload}.{signature.upper()}",
        f"{payload}.{signature}.x",
        f"{payload[:-1]}{chr(ord(payload[-1]) + 1)}.{signature}",
        f"{other['token'].partition('.')[0]}.{signature}",
        token_of(base64.urlsafe_b64decode(payload + "=="), "another secret"),
        token_of(signed_part(ticket["refundClaim"])),
    ):
        for method, route in (("GET", "position"), ("POST", "claim"), ("POST", "leave")):
            assert refusal(stack.http.request(method, f"/{route}/{token}")) == (400, "BAD_TOKEN")
    unknown = token_of(b'{"queueId":"desk","ticketId":"tkt_0"}')
    assert refusal(stack.http.get(f"/position/{unknown}")) == (404, "TICKET_NOT_FOUND")
