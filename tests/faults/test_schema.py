"""Schemathesis makes requests from the OpenAPI document, and checks the responses against it."""

import json
from urllib.parse import parse_qsl, urlencode

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, assume, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.deployment.samples import prepare_sample
from tests.support.document import document, operations
from tests.support.stack import URL

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]
EXAMPLES = 10
GATEWAYS_LONGEST_REQUEST_LINE = 10_240
IDS = ("event_id", "location_id", "session_key", "queue_pass", "queue")


@pytest.fixture(scope="module")
def schema():
    return schemathesis.openapi.from_dict(document())


@pytest.mark.parametrize("name", operations())
def test_no_request_gets_a_server_error_or_an_answer_that_the_document_does_not_describe(
    stack, schema, name
):
    operation = schema[operations()[name]["path"]][operations()[name]["method"]]
    sample = prepare_sample(stack, name)
    known = SampleValues(sample)
    statuses = []

    def answer(case):
        response = send(stack, case, known.headers)
        statuses.append(response.status_code)
        case.validate_response(response, checks=CHECKS)

    answer(operation.Case(**known.case))
    assert statuses.pop() < 400 or name == "refuse_mcp_stream"

    modes = GenerationMode if has_invalid_inputs(operations()[name]) else [GenerationMode.POSITIVE]

    @seed(1)
    @settings(
        max_examples=EXAMPLES * len(modes),
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.one_of([operation.as_strategy(mode) for mode in modes]), st.integers(0, 3))
    def generated(case, choice):
        assume(len(urlencode(case.query or {}, doseq=True)) < GATEWAYS_LONGEST_REQUEST_LINE)
        # One case in four keeps its generated ids, which name nothing that exists.
        answer(case if choice == 3 else known.apply_to(case))

    generated()
    sample_deleted_the_resource = operations()[name]["method"] == "DELETE"
    assert set(statuses) - {401, 403, 404} or sample_deleted_the_resource


class SampleValues:
    """The valid values in a sample: a key, and the ids of things that exist."""

    def __init__(self, sample):
        headers = sample["headers"]
        self.headers = {k: headers[k] for k in ("authorization", "x-payment") if k in headers}
        self.path = sample.get("pathParameters", {})
        self.query = dict(parse_qsl(sample.get("rawQueryString", "")))
        self.body = json.loads(sample.get("body") or "{}")
        self.case = {"path_parameters": self.path, "query": self.query}
        if self.body:
            self.case |= {"body": self.body, "media_type": "application/json"}

    def apply_to(self, case):
        case.path_parameters = self.path
        for generated, known in ((case.query, self.query), (case.body, self.body)):
            if isinstance(generated, dict):
                generated.update({name: known[name] for name in IDS if name in known})
        return case


def has_invalid_inputs(operation):
    """Most ids in a path accept any text, so only a query or a body can be made invalid."""
    in_query = any(each["in"] == "query" for each in operation.get("parameters", []))
    return in_query or "requestBody" in operation


def send(stack, case, headers):
    request = case.as_transport_kwargs(base_url=URL, headers=headers)
    body = request.get("data") or None
    if "json" in request:
        body = json.dumps(request["json"])
    response = stack.http.request(
        request["method"],
        request["url"],
        params=request["params"],
        headers={name: value.encode("latin-1") for name, value in request["headers"].items()},
        content=body,
    )
    return schemathesis.Response(
        status_code=response.status_code,
        headers={name: [value] for name, value in response.headers.items()},
        content=response.content,
        request=requests.Request(request["method"], request["url"]).prepare(),
        elapsed=0,
        verify=True,
    )
