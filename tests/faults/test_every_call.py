"""Each AWS call of each operation that writes goes wrong in turn, in each way that it can."""

import pytest

from tests.faults.faults import TRANSPARENT_FAULTS, at_call, faults_of, has_effect
from tests.faults.paths import PATHS
from tests.faults.runner import FaultRunner

ALREADY_DONE = {
    "leave_queue": 409,
    "serve_ticket": 409,
    "remove_ticket": 409,
    "cancel_ticket": 409,
    ("serve_mcp", "leaving_a_queue"): 409,
    "put_back_ticket": 409,
    "write_off_ticket": 409,
    "seat_party": 409,
    "seat_party_at": 409,
    "seat_reservation": 409,
    "delete_subscription": 404,
}
"""The status that a retry gets when the first attempt got through."""
MAY_DIFFER = {
    # The retry's hold replaces the first attempt's.
    "place_hold": {"hold RELEASED"},
    # The retry clears the line again.
    "reset_event": {"generation"},
    # A free order that takes the last ticket succeeds even if marking the room sold out fails.
    "start_checkout": {"sold-out room"},
    # A text that may have been sent is shown to the host, and never sent again.
    "send_text": {"text accepted", "text unknown", "text sent"},
}


@pytest.mark.parametrize(("name", "path"), [(name, path) for name in PATHS for path in PATHS[name]])
def test_a_fault_a_retry_and_a_sweep_end_as_if_nothing_had_gone_wrong(stack, prepare, name, path):
    runner = FaultRunner(stack, name, prepare(name, path))
    runner.reset()
    with stack.wire.recording() as calls:
        stack.invoke(name, runner.event)
    if not any(has_effect(call) and call.kinds_written != ["rate"] for call in calls):
        pytest.skip("It changes nothing.")
    (success,), undisturbed = runner.run()
    assert success < 400

    for position, call in enumerate(calls):
        for fault in faults_of(call):
            print(f"{fault.__name__}: call {position}, {call.operation} {call.kinds_written}")
            statuses, outcome = runner.run(at_call(stack.wire, position, fault))

            assert statuses[-1] in (success, ALREADY_DONE.get(name), ALREADY_DONE.get((name, path)))
            assert len(statuses) == 1 or fault not in TRANSPARENT_FAULTS
            differences = (outcome - undisturbed) + (undisturbed - outcome)
            assert set(differences) <= MAY_DIFFER.get(name, set())
