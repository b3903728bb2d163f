"""What directories read, checked with the x402 SDK's own cataloguing code."""

import pytest
from x402.extensions.bazaar import extract_discovery_info, validate_discovery_extension_spec

from tests.support.chains import decode, encode
from tests.support.document import document, operations
from tests.support.stack import URL, ok


def catalogued(call):
    return extract_discovery_info(call.body["paymentPayload"], call.body["paymentRequirements"])


def test_a_probe_gets_a_valid_listing_whose_example_can_be_bought(counter, stack, fake):
    header = stack.http.post("/join").headers["payment-required"]
    bazaar = decode(header)["extensions"]["bazaar"]
    assert validate_discovery_extension_spec(bazaar).valid
    assert len(header) < 3500, "nginx takes 4 KB of an answer's headers"

    ok(counter.try_join(counter.sign_payment().headers(2), **bazaar["info"]["input"]["body"]))

    for call in (*fake.called("verify"), *fake.called("settle")):
        assert (catalogued(call).resource_url, catalogued(call).method) == (f"{URL}/join", "POST")
        assert call.body["paymentPayload"]["extensions"] == {"bazaar": bazaar}


def test_a_paid_tool_call_lists_the_tool(counter, mcp, fake):
    bazaar = mcp.refused("join_queue", queue="desk", name="Guest")["extensions"]["bazaar"]
    assert validate_discovery_extension_spec(bazaar).valid

    paid = counter.sign_payment().decoded_header(2)
    mcp.call("join_queue", paid, **bazaar["info"]["input"]["example"])

    listing = catalogued(fake.called("settle")[0])
    assert (listing.resource_url, listing.tool_name) == (f"{URL}/mcp", "join_queue")


def test_a_payer_cannot_write_the_listing_and_a_refund_lists_nothing(counter, stack, fake):
    forged = counter.sign_payment().decoded_header(2) | {"extensions": {"bazaar": {"x": "spam"}}}
    ticket = ok(counter.try_join({"payment-signature": encode(forged)}, name="spam"))
    ok(counter.try_close("leave", ticket))
    stack.deliver()

    hold, refund = fake.called("settle")
    assert "spam" not in str(hold.body)
    assert "extensions" not in refund.body["paymentPayload"]


def test_the_document_says_of_every_route_whether_it_needs_a_key_or_a_payment():
    described = [each for methods in document()["paths"].values() for each in methods.values()]
    security = {each["operationId"]: each["security"] for each in described}

    assert security["join_queue"] == security["list_queues"] == security["serve_mcp"] == []
    assert security["call_next"]
    assert [name for name, each in operations().items() if "x-payment-info" in each] == [
        "join_queue"
    ]


def test_the_manifest_has_what_x402_queues_clients_read(counter, stack, fake):
    manifest = ok(stack.http.get("/.well-known/x402"))
    (resource,) = manifest["resources"]

    assert (resource["asset"], resource["networks"]) == ("USDC", ["base-sepolia", "solana-devnet"])
    assert manifest["payment"]["protocol"] == "x402"
    facilitators = [rail["facilitator"] for rail in manifest["payment"]["rails"]]
    assert facilitators == [f"{fake.url}/evm", f"{fake.url}/solana"]


@pytest.mark.parametrize(
    ("configured", "shown"),
    [
        ("https://id:secret@pay.example.com/x402", "https://pay.example.com/x402"),
        ("https://pay.example.com/v2/x402?key=secret", "https://pay.example.com/v2/x402"),
        ("https://pay.example.com/v2/ak_9f8e7d", "https://pay.example.com"),
        ("https://pay.example.com/x402-facilitator/", "https://pay.example.com/x402-facilitator/"),
    ],
)
def test_a_credential_in_a_facilitators_url_is_not_published(counter, stack, configured, shown):
    stack.restart(facilitator_url=configured)
    assert ok(stack.http.get("/info"))["payment"]["rails"][0]["facilitator"] == shown
