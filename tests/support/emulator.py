"""Patches moto's DynamoDB to be atomic under threads, and fast, and its SNS to honour opt-outs."""

import copy
import json
import select
import threading
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from types import SimpleNamespace
from unittest.mock import patch

from botocore import xform_name
from botocore.client import BaseClient
from botocore.loaders import JSONFileLoader, Loader
from botocore.validate import validate_parameters
from moto import mock_aws
from moto.core import DEFAULT_ACCOUNT_ID
from moto.core.exceptions import JsonRESTError
from moto.dynamodb import models
from moto.dynamodb.responses import DynamoHandler

from tests.support.sns import honouring_opt_outs

call_through_botocore = BaseClient._make_api_call
_dynamodb_lock = threading.Lock()
_botocore_files = SimpleNamespace(
    exists=cache(JSONFileLoader().exists), load_file=cache(JSONFileLoader().load_file)
)
"""Each command makes a session, which would parse botocore's models all over again."""


@contextmanager
def emulated_aws():
    with (
        patch.object(BaseClient, "_make_api_call", _make_api_call),
        patch.object(models, "copy", SimpleNamespace(deepcopy=_copy_unless_table)),
        patch.object(
            models.DynamoDBBackend,
            "transact_write_items",
            _rolling_back_by_item(models.DynamoDBBackend.transact_write_items),
        ),
        patch.object(Loader, "FILE_LOADER_CLASS", lambda _: _botocore_files),
        honouring_opt_outs(),
        mock_aws(config={"core": {"reset_boto3_session": False}}),
    ):
        yield


def _make_api_call(client, operation, params):
    is_motos_dynamodb = client.meta.endpoint_url.startswith("https://dynamodb.")
    return (_call_moto_directly if is_motos_dynamodb else call_through_botocore)(
        client, operation, params
    )


def _call_moto_directly(client, operation, params):
    """botocore's validation and moto's handler, without the HTTP that costs more than both."""
    model = client.meta.service_model.operation_model(operation)
    validate_parameters(params, model.input_shape)
    handler = DynamoHandler()
    handler.current_account, handler.region = DEFAULT_ACCOUNT_ID, client.meta.region_name
    handler.body = _json_copy(params)
    # Yields to other threads, as a network call would. `time.sleep(0)` really sleeps on Linux.
    select.select([], [], [], 0)
    try:
        with _dynamodb_lock:
            result = _json_copy(getattr(handler, xform_name(operation))().result)
    except JsonRESTError as error:
        reply = json.loads(error.description)
        code = reply.pop("__type").rpartition("#")[2]
        reply["Error"] = {"Code": code, "Message": reply.get("message") or reply.get("Message")}
        reply["ResponseMetadata"] = {"HTTPStatusCode": error.code}
        raise client.exceptions.from_code(code)(reply, operation) from None
    return {name: value for name, value in result.items() if name in model.output_shape.members}


def _json_copy(message):
    """A copy, so that the caller and the table share nothing."""
    present = {name: value for name, value in message.items() if value is not None}
    return json.loads(json.dumps(present, default=datetime.isoformat))


def _copy_unless_table(value):
    return value if isinstance(value, models.Table) else copy.deepcopy(value)


def _rolling_back_by_item(transact):
    """Rolls back from copies of only the items touched, where moto would copy whole tables."""

    def transact_write_items(backend, requests):
        saved = []
        for request in requests:
            (operation,) = request.values()
            name, item = operation["TableName"], operation.get("Key") or operation["Item"]
            key = {"pk": item["pk"], "sk": item["sk"]}
            found = backend.get_item(name, key)
            saved.append((name, key, found and copy.deepcopy(found.to_json()["Attributes"])))
        try:
            transact(backend, requests)
        except Exception:
            for name, key, attributes in saved:
                if attributes:
                    backend.put_item(name, attributes)
                else:
                    backend.delete_item(name, key)
            raise

    return transact_write_items
