"""Which functions share a role, and what no role lets them write."""

import json
from collections import defaultdict

import pytest
from botocore.exceptions import ClientError

from stanchion.store.tables import Table
from tests.deployment.stacks import created, of_type, references, transformed
from tests.support.protected import (
    CHARGES,
    PROTECTED,
    REFUNDS,
    TICKETS,
    stored_items,
    writable_kinds,
)
from tests.support.template import functions

OWNERS = {
    "join_queue": TICKETS | CHARGES,
    "add_ticket": TICKETS,
    "call_next": TICKETS,
    "put_back_ticket": TICKETS,
    "cancel_ticket": TICKETS | REFUNDS,
    "serve_mcp": TICKETS | CHARGES | REFUNDS,
    "get_position": TICKETS,
    "claim_refund": TICKETS | REFUNDS,
    "leave_queue": TICKETS | REFUNDS,
    "serve_ticket": TICKETS | REFUNDS,
    "write_off_ticket": TICKETS | REFUNDS,
    "remove_ticket": TICKETS | REFUNDS,
    "sweep_queues": TICKETS | REFUNDS,
    "reconcile_payments": CHARGES | REFUNDS,
    "retry_refund": CHARGES | REFUNDS,
    "pay_refund": REFUNDS,
}
TABLE = Table.STATE.name_in("stanchion")


def test_functions_with_the_same_grants_share_a_role():
    roles = defaultdict(set)
    for f in functions().values():
        roles[frozenset(f.grants | f.denies)].add(f.shared_role or f.logical_id)
    assert [names for names in roles.values() if len(names) > 1] == []


def test_a_function_that_names_a_role_asks_sam_for_no_grant():
    """SAM adds what these need only to a role that it makes, and says nothing otherwise."""
    for function in (f for f in functions().values() if f.shared_role):
        assert not {"Policies", "DeadLetterQueue", "Tracing"} & set(function.properties)
        assert "DestinationConfig" not in function.properties.get("EventInvokeConfig", {})
        events = function.properties.get("Events", {}).values()
        assert {event["Type"] for event in events} <= {"HttpApi", "Schedule", "SNS"}


def test_lambda_may_assume_every_role_and_log_with_it():
    logging = "iam::aws:policy/service-role/AWSLambdaBasicExecutionRole"
    for role in (each["Properties"] for each in of_type(created(), "AWS::IAM::Role")):
        (trust,) = role["AssumeRolePolicyDocument"]["Statement"]
        (from_aws,) = (arn for arn in role["ManagedPolicyArns"] if "Ref" not in arn)
        assert trust["Principal"]["Service"] in ("lambda.amazonaws.com", ["lambda.amazonaws.com"])
        assert logging in json.dumps(from_aws)


def test_every_role_is_used():
    stack = created()
    roles = {name for name, each in stack["Resources"].items() if each["Type"] == "AWS::IAM::Role"}
    used = [each["Properties"]["Role"] for each in of_type(stack, "AWS::Lambda::Function")]
    assert references(used) == roles


def test_only_their_owners_may_write_tickets_charges_and_refunds_and_nobody_keys_or_apps():
    writable = {name: writable_kinds(f) & PROTECTED for name, f in functions().items()}
    assert {name: kinds for name, kinds in writable.items() if kinds} == OWNERS


def test_the_denies_catch_no_other_kind_of_item():
    """Rate limits, idempotency records and the waitlist's own lines are among the others."""
    assert set(stored_items()) - writable_kinds(functions()["join_at_door"]) == PROTECTED


def test_every_role_is_denied_each_kind_of_write_to_keys_and_apps():
    """Even a role that only reads, so that a grant which is added later cannot reach them."""
    actions = ("PutItem", "UpdateItem", "DeleteItem", "BatchWriteItem")
    denies = {(f"dynamodb:{a}", "StateTable.Arn", key) for a in actions for key in ("key", "app")}
    assert [name for name, function in functions().items() if not denies <= function.denies] == []


def test_the_transform_keeps_each_functions_denies():
    resources = transformed()["Resources"]
    for function in (f for f in functions().values() if not f.shared_role):
        attached = resources[f"{function.logical_id}Role"]["Properties"]["ManagedPolicyArns"]
        listed = function.properties["Policies"]
        assert references(attached) == {policy["Ref"] for policy in listed if "Ref" in policy}


def put_alone(client, item):
    client.put_item(TableName=TABLE, Item=item)


def put_in_a_transaction(client, item):
    puts = [{"Put": {"TableName": TABLE, "Item": each}} for each in (stored_items()["rate"], item)]
    client.transact_write_items(TransactItems=puts)


def write_as(stack, name, write, kind):
    client = stack.runtime.database.client
    stack.invoke(name, handler=lambda *_: write(client, stored_items()[kind]))


@pytest.mark.parametrize("write", [put_alone, put_in_a_transaction])
@pytest.mark.parametrize(("kind", "pattern"), [("key", "key"), ("refund", "refund#*")])
def test_a_denied_write_fails_and_stores_nothing(stack, write, kind, pattern):
    with pytest.raises(ClientError, match="AccessDeniedException"):
        write_as(stack, "join_at_door", write, kind)

    assert stack.items() == []
    assert stack.wire.denied == {("join_at_door", "dynamodb:PutItem", pattern)}
    stack.wire.denied.clear()


@pytest.mark.parametrize("write", [put_alone, put_in_a_transaction])
def test_control_an_owner_makes_the_same_write(stack, write):
    write_as(stack, "leave_queue", write, "refund")
    assert stored_items()["refund"] in stack.items()
