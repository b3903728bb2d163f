"""A function loads only the libraries that its route uses, since each slows its cold start."""

import json
import re
import subprocess
import sys

import pytest

from stanchion.web.warm_up import WARM_UP_HEADER
from tests.deployment.samples import EVENTS, feature_of, module_of
from tests.support.template import ROOT, functions

OPTIONAL = {
    *("boto3", "botocore.client", "cryptography", "eth_account", "fastapi", "httpx2", "iso4217"),
    *(
        "jwt",
        "mcp",
        "opening_hours",
        "phonenumbers",
        "segno",
        "solders",
        "standardwebhooks",
        "x402",
    ),
}
WEB, AWS = {"fastapi"}, {"boto3", "botocore.client"}
NEVER_DEPLOYED = {f"stanchion.{name}" for name in ("reference.catalog", "cli", "config", "sandbox")}
ERROR_TABLES_OF = {"agents": ["paid_queue"], "agents_mcp": ["paid_queue", "waitlist"]}
SCRIPT = """
import json, pkgutil, sys
handler, event = pkgutil.resolve_name(sys.argv[1]), json.load(sys.stdin)
if "routeKey" in event:
    assert handler(event, None)["statusCode"] == 204
print(*sys.modules)
"""


@pytest.mark.parametrize(
    ("name", "libraries"),
    [
        ("get_page", WEB),
        ("get_room_page", WEB | AWS),
        ("get_openapi", WEB),
        ("draw_qr", WEB | {"segno"}),
        ("poll_room", WEB | AWS),
        ("get_public_event", WEB | AWS),
        ("serve_ticket", WEB | AWS),
        ("seat_party_at", WEB | AWS),
        ("join_queue", WEB | AWS | {"x402", "httpx2", "solders"}),
        ("get_skill", WEB | AWS),
        ("sweep_waitlists", AWS),
    ],
)
def test_a_function_that_is_ready_for_work_has_loaded_only_these(name, libraries):
    event = json.loads((EVENTS / f"{name}.json").read_text())
    event["headers"] = event.get("headers", {}) | {WARM_UP_HEADER: "1"}

    loaded = subprocess.check_output(
        [sys.executable, "-c", SCRIPT, functions()[name].properties["Handler"]],
        input=json.dumps(event),
        text=True,
        cwd=ROOT / "functions",
    )

    assert OPTIONAL.intersection(loaded.split()) == libraries


@pytest.mark.parametrize("module", sorted(set(map(module_of, functions().values()))))
def test_a_module_imports_no_tools_and_no_other_features_routes(module):
    script = f"import sys, {module}; print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT / "functions")
    imported = output.decode().split()

    apis = {
        found[1] for name in imported if (found := re.fullmatch(r"stanchion\.(\w+)\.api", name))
    }
    assert apis <= {feature_of(module), "access", *ERROR_TABLES_OF.get(module, ())}
    assert NEVER_DEPLOYED.isdisjoint(imported)
    assert [name for name in imported if "turnstile" in name or "siteverify" in name] == []
