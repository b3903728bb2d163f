"""The tests' stack as `stanchion selftest` meets it: in an AWS account, where time passes."""

import json
from collections import Counter
from io import BytesIO
from types import SimpleNamespace

import httpx2

from stanchion.delivery.services.egress import Egress
from stanchion.runtime.jobs import SWEEPS_FINISHED
from tests.support.gateway import Gateway
from tests.support.stack import URL
from tests.support.template import functions, template

ANY_OF = {"HasQueueOrWaitlist": ["PaidQueue", "Waitlist"]}


class OwnAddress(Egress):
    """Answers a webhook as API Gateway answers a path without a route, and sends nothing."""

    def __init__(self, runtime):
        super().__init__(runtime)
        self.urls = []

    def post(self, url, body, headers):
        self.urls.append(url)
        return 404


class Account(httpx2.BaseTransport):
    """Plays API Gateway, and the clients of CloudFormation, Lambda and CloudWatch."""

    meta = SimpleNamespace(region_name="us-east-1")

    def __init__(self, stack):
        self.stack = stack
        self.status = "CREATE_COMPLETE"
        self.parameters = {
            name: str(each["Default"]) for name, each in template()["Parameters"].items()
        }
        self.other_functions = []
        self.disabled = set()
        """Functions that their schedule or stream no longer starts."""
        self.broken = set()
        """Functions that crash as they start."""
        self.cors = {
            "access-control-allow-origin": "*",
            "access-control-allow-headers": "content-type",
        }
        self.before_request = self.meanwhile = lambda *_: None
        self.invoked = set()
        self.metrics = Counter()
        self.egress = OwnAddress(stack.runtime)
        stack.provide(Egress, self.egress)
        for secret in ("signing", "passes"):
            secrets = stack.runtime.aws.client("secretsmanager")
            secrets.create_secret(Name=f"stanchion/{secret}", SecretString="s" * 64)

    def deploy(self, **settings):
        self.stack.restart(**settings)
        self.parameters |= {name.title().replace("_", ""): each for name, each in settings.items()}

    @property
    def functions(self):
        def is_deployed(function):
            condition = template()["Resources"][function.logical_id].get("Condition", "")
            kinds = ANY_OF.get(condition, [condition.removeprefix("Has")])
            return any(self.parameters.get(kind) != "false" for kind in kinds)

        return {name: each for name, each in functions().items() if is_deployed(each)}

    def pass_time(self):
        self.meanwhile()
        records = [{"dynamodb": {"NewImage": item}} for item in self.stack.items()]
        if "relay_outbox" not in self.disabled:
            self._run("relay_outbox", {"Records": records})
        self._run_workers()
        self.stack.advance(30)
        if self.stack.now.second < 30:
            for name, function in self.functions.items():
                if function.triggers("Schedule") and name not in self.disabled:
                    self.metrics[SWEEPS_FINISHED] += self._run(name, {}) is not None
            self._run_workers()

    def handle_request(self, request):
        response = self.before_request(request)
        if response is None and request.method == "OPTIONS":
            response = httpx2.Response(204)
        response = response or Gateway(self._answer).handle_request(request)
        response.headers.update(self.cors)
        return response

    def describe_stacks(self, **_):
        parameters = [{"ParameterKey": k, "ParameterValue": v} for k, v in self.parameters.items()]
        outputs = [{"OutputKey": "Url", "OutputValue": URL}]
        return {
            "Stacks": [{"StackStatus": self.status, "Parameters": parameters, "Outputs": outputs}]
        }

    def get_paginator(self, _):
        ids = [each.logical_id for each in self.functions.values()] + self.other_functions
        kinds = dict.fromkeys(ids, "AWS::Lambda::Function") | {"Logs": "AWS::Logs::LogGroup"}
        resources = [
            {"LogicalResourceId": id, "PhysicalResourceId": f"stanchion-{id}", "ResourceType": kind}
            for id, kind in kinds.items()
        ]
        return SimpleNamespace(paginate=lambda **_: SimpleNamespace(search=lambda _: resources))

    def invoke(self, **request):
        result = self._run(self._handler(request["FunctionName"]), json.loads(request["Payload"]))
        reply = {"ResponseMetadata": {"RequestId": "invocation-1"}}
        if result is None:
            reply["FunctionError"], result = "Unhandled", {"errorMessage": "No module named 'x'"}
        return reply | {"Payload": BytesIO(json.dumps(result).encode())}

    def get_metric_statistics(self, **request):
        key, (dimension,) = request["MetricName"], request["Dimensions"]
        if request["Namespace"] == "AWS/Lambda":
            key = key, self._handler(dimension["Value"])
        return {"Datapoints": [{"Sum": self.metrics[key]}] if self.metrics[key] else []}

    def _handler(self, name):
        return next(k for k, v in self.functions.items() if f"stanchion-{v.logical_id}" == name)

    def _answer(self, name, event):
        if name not in self.functions:
            return {"statusCode": 404, "headers": {}, "body": "{}", "isBase64Encoded": False}
        crash = {"statusCode": 500, "headers": {}, "body": '{"message": "Internal Server Error"}'}
        return self._start(name, event) or crash | {"isBase64Encoded": False}

    def _run(self, name, event):
        counts = self._start(name, event)
        self.metrics.update(counts)
        return counts

    def _run_workers(self):
        while self.stack.wire.started:
            name, payload = self.stack.wire.started.pop(0)
            self._run(name, json.loads(payload))

    def _start(self, name, event):
        self.invoked.add(name)
        self.metrics.update({("Invocations", name): 1, ("Errors", name): name in self.broken})
        return None if name in self.broken else self.stack.invoke(name, event)
