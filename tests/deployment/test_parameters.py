import re
from graphlib import TopologicalSorter

import pytest

from stanchion.payments.networks import NETWORKS, network_named
from stanchion.payments.rules import Rail
from stanchion.reference.catalog import PAGES, ROUTES
from stanchion.web.gateway import CATCH_ALL_ROUTE
from tests.deployment.stacks import (
    FEATURE_COMBINATIONS,
    FEATURE_SWITCHES,
    created,
    of_type,
    properties,
    references,
    routes_of,
)
from tests.support.template import ROOT, template

DOMAIN = {"DomainName": "line.example.com", "CertificateArn": "arn:aws:acm:us-east-1:1:c/1"}
EXTRAS = {"CloudFront": "true", "AlarmEmail": "ops@example.com", "Dashboard": "true"}


def dangling_references(stack):
    named = references([stack["Resources"], stack["Outputs"]])
    return {n for n in named - {*stack["Resources"], *stack["Parameters"]} if "AWS::" not in n}


def handlers(stack):
    return {each["Properties"]["Handler"] for each in of_type(stack, "AWS::Lambda::Function")}


@pytest.mark.parametrize(
    "parameters", [*FEATURE_COMBINATIONS, DOMAIN, EXTRAS, DOMAIN | EXTRAS], ids=str
)
def test_any_combination_of_parameters_makes_a_valid_stack(parameters):
    stack = created(**parameters)
    (stage,) = of_type(stack, "AWS::ApiGatewayV2::Stage")

    assert dangling_references(stack) == set()
    assert set(stage["Properties"].get("RouteSettings", {})) <= routes_of(stack)
    TopologicalSorter({n: references(each) for n, each in stack["Resources"].items()}).prepare()


def test_a_reference_to_what_is_left_out_would_be_noticed():
    stack = created()
    del stack["Resources"]["PayRefund"], stack["Resources"]["CrowdTable"]
    assert dangling_references(stack) == {"PayRefund", "CrowdTable"}


def test_by_default_every_route_reaches_a_function():
    stack = created()
    paths = properties(stack, "Api")["Body"]["paths"]

    declared = {f"{route.method} {route.path}" for route in (*ROUTES, *PAGES)}
    assert routes_of(stack) == declared | {CATCH_ALL_ROUTE}
    assert all("x-amazon-apigateway-integration" in m for p in paths.values() for m in p.values())


@pytest.mark.parametrize(
    ("kind", "modules", "kept", "pages"),
    [
        ("WaitingRoom", ("waiting_room", "ticketing", "shop", "pages.get_room_page"), set(), set()),
        (
            "PaidQueue",
            "paid_queue",
            {
                "paid_queue.get_health",
                "paid_queue_refunds.pay_refund",
                "paid_queue_jobs.send_callback",
            },
            {"/walk-in", "/ticket", "/board/{id}"},
        ),
        ("Waitlist", "waitlist", {"waitlist.get_me"}, {"/waitlist/{id}", "/party"}),
    ],
)
def test_a_kind_of_line_takes_away_only_its_own_functions_and_pages(kind, modules, kept, pages):
    whole, rest = created(), created(**{kind: "false"})
    own = {handler for handler in handlers(whole) if handler.startswith(modules)} - kept
    names = {handler.rpartition(".")[2] for handler in own}
    routes = {f"{route.method} {route.path}" for route in ROUTES if route.name in names}

    assert handlers(whole) - handlers(rest) == own
    assert routes_of(whole) - routes_of(rest) == routes | {f"GET {path}" for path in pages}


def test_the_functions_for_agents_stay_while_either_of_their_kinds_of_line_does():
    without = handlers(created()) - handlers(created(PaidQueue="false", Waitlist="false"))
    assert {"agents_mcp.serve_mcp", "agents.get_skill"} <= without
    variables = properties(created(), "ServeMcp")["Environment"]["Variables"]
    assert variables["STANCHION_PAID_QUEUE"] == {"Ref": "PaidQueue"}
    assert variables["STANCHION_WAITLIST"] == {"Ref": "Waitlist"}


def test_leaving_out_every_kind_of_line_deletes_no_data():
    stack = created(**dict.fromkeys(FEATURE_SWITCHES, "false"))
    assert {"StateTable", "CrowdTable", "SigningSecret"} <= set(stack["Resources"])


def test_a_domain_is_mapped_to_the_apis_stage():
    stack = created(**DOMAIN)
    stage = properties(stack, "DomainMapping")["Stage"]["Ref"]

    assert stack["Resources"][stage]["Type"] == "AWS::ApiGatewayV2::Stage"
    assert references(stack["Outputs"]["DomainTarget"]) == {"Domain"}
    assert "Domain" not in created()["Resources"]


@pytest.mark.parametrize(("cloudfront", "holder"), [("false", "Domain"), ("true", "Distribution")])
def test_either_the_gateway_or_cloudfront_holds_the_domain(cloudfront, holder):
    stack = created(**DOMAIN, CloudFront=cloudfront)
    holders = [n for n, each in stack["Resources"].items() if "DomainName" in references(each)]

    assert holders == [holder]
    assert stack["Outputs"]["Url"]["Value"] == {"Fn::Sub": "https://${DomainName}"}


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("DomainName", "line.example.com", "https://line.example.com"),
        ("AlarmEmail", "ops+line@example.com", "a@example.com,b@example.com"),
    ],
)
def test_a_parameter_refuses_the_likely_mistake(name, good, bad):
    pattern = template()["Parameters"][name]["AllowedPattern"]
    assert re.fullmatch(pattern, good)
    assert not re.fullmatch(pattern, bad)


@pytest.mark.parametrize(("name", "rail"), [("Network", Rail.EVM), ("SolanaNetwork", Rail.SOLANA)])
def test_a_network_parameter_offers_its_rails_networks_under_names_that_are_understood(name, rail):
    offered = {network_named(each) for each in template()["Parameters"][name]["AllowedValues"]}
    assert offered == {network for network in NETWORKS.values() if network.rail is rail}


def test_solanas_own_names_for_its_networks_are_accepted():
    assert {"devnet", "mainnet-beta"} <= {
        *template()["Parameters"]["SolanaNetwork"]["AllowedValues"]
    }


def test_the_manual_names_every_parameter():
    manual = "".join(page.read_text() for page in (ROOT / "docs").rglob("*.md"))
    assert [name for name in template()["Parameters"] if f"`{name}`" not in manual] == []
