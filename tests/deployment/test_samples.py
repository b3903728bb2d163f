import pytest

from stanchion.reference.catalog import JOBS, ROUTES, TRIGGERS, WORKERS
from stanchion.runtime.jobs import FAILURES
from tests.deployment.samples import EVENTS, prepare_sample
from tests.support.loopback import only_loopback
from tests.support.template import functions

OUTCOMES = {
    "send_text": {"TextsAccepted": 1},
    "fan_out_notice": {"WebhooksQueued": 1, "NoticesFannedOut": 1},
    "send_webhook": {"WebhooksDelivered": 1},
    "pay_refund": {"RefundsPaid": 1},
    "send_callback": {"CallbacksDelivered": 1},
    "sweep_room": {"PassesExpired": 1},
    "sweep_stretch": {"PassesExpired": 1},
    "relay_outbox": {"OutboxRelayed": 1},
    "hear_replies": {"RepliesHeard": 1},
}


@pytest.fixture(autouse=True)
def _only_loopback():
    with only_loopback():
        yield


def test_every_function_has_a_sample_and_every_sample_a_function():
    assert {path.stem for path in EVENTS.glob("*.json")} == set(functions())


@pytest.mark.parametrize("route", ROUTES, ids=lambda route: route.name)
def test_a_routes_sample_reaches_its_success_status(stack, route):
    event = prepare_sample(stack, route.name)

    reply = stack.invoke(route.name, event)

    assert reply["statusCode"] == route.status, reply["body"]
    assert event["routeKey"] == f"{route.method} {route.path}"
    assert event["rawPath"] == route.path.format_map(event.get("pathParameters", {}))


def test_the_pages_sample_gets_a_page(stack):
    reply = stack.invoke("get_page", prepare_sample(stack, "get_page"))

    assert (reply["statusCode"], reply["body"][:15]) == (200, "<!doctype html>")


@pytest.mark.parametrize("name", [job.__name__ for job in JOBS])
def test_a_schedules_sample_gets_due_work_done(stack, name):
    counts = stack.invoke(name, prepare_sample(stack, name))

    assert FAILURES not in counts
    assert any(counts.values())


@pytest.mark.parametrize("name", [each.__name__ for each in (*WORKERS, *TRIGGERS)])
def test_a_workers_or_triggers_sample_gets_its_item_done(stack, name):
    assert stack.invoke(name, prepare_sample(stack, name)) == OUTCOMES[name]
