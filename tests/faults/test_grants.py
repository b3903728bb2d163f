"""No role is broader than its function needs. The `wire` fixture fails one that is too narrow."""

import pytest
from moto.core import DEFAULT_ACCOUNT_ID
from moto.secretsmanager import secretsmanager_backends

from tests.faults.paths import PATHS
from tests.faults.tables import empty_tables
from tests.support.protected import writable_kinds
from tests.support.stack import START
from tests.support.template import functions

# Lambda itself reads the stream, and reports a failed batch, in the function's role.
STREAM_GRANTS = {
    ("dynamodb:DescribeStream", "StateTable.StreamArn"),
    ("dynamodb:GetRecords", "StateTable.StreamArn"),
    ("dynamodb:GetShardIterator", "StateTable.StreamArn"),
    ("dynamodb:ListStreams", "*"),
    ("sqs:SendMessage", "DeadLetters.Arn"),
}
# This key is read only for Coinbase's own host, which no test calls.
COINBASE_KEY_GRANTS = {("secretsmanager:GetSecretValue", "CdpKeySecret")}
# SNS calls End User Messaging in its own caller's name.
SMS_GRANTS = {("sms-voice:SendTextMessage", "*"), ("sms-voice:DescribeOptedOutNumbers", "*")}

UNOBSERVABLE_GRANTS = {
    "relay_outbox": STREAM_GRANTS,
    "join_queue": COINBASE_KEY_GRANTS,
    "serve_mcp": COINBASE_KEY_GRANTS,
    "get_manifest": COINBASE_KEY_GRANTS,
    "pay_refund": COINBASE_KEY_GRANTS,
    "send_text": SMS_GRANTS,
}


@pytest.mark.parametrize("name", functions())
def test_every_grant_is_used(stack, prepare, name):
    unused = set(functions()[name].grants)
    unwritten = writable_kinds(functions()[name]) & {"ticket", "charge", "refund"}
    for path in PATHS[name]:
        event = prepare(name, path)
        stack.restart()
        with stack.wire.recording() as calls:
            stack.invoke(name, event)
        unused -= {need for call in calls for need in call.needs}
        unwritten -= {kind for call in calls for kind in call.kinds_written}
        reset_stack(stack)

    assert unused == UNOBSERVABLE_GRANTS.get(name, set())
    assert unwritten == set()


def reset_stack(stack):
    empty_tables()
    secretsmanager_backends[DEFAULT_ACCOUNT_ID]["us-east-1"].secrets.clear()
    stack.wire.started.clear()
    stack.now = START
    stack.restart()
