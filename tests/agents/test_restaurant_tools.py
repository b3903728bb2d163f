import pytest

from stanchion.waitlist.store import WaitlistStore
from tests.support.restaurant import PHONE, Restaurant, refusal
from tests.support.stack import ok

PARTY = {"party_size": 2, "guest": {"first_name": "Ada", "phone": "(212) 555-0171"}}
AT_HARBOR = PARTY | {"location_id": "harbor"}


@pytest.fixture
def restaurant(stack):
    return Restaurant(stack, public_join=True, tables=[{"id": "t1", "seats": 2}])


def test_an_agent_is_quoted_joins_follows_and_leaves(restaurant, mcp, stack):
    restaurant.act("seat", restaurant.join())
    assert [each["id"] for each in mcp.call("list_restaurants")["data"]] == ["harbor"]
    quote = mcp.call("quote_waitlist", location_id="harbor", party_size=2)
    assert (
        quote["wait_minutes"] == restaurant.get("waitlist_estimate", party_size=2)["wait_minutes"]
    )

    party = mcp.call("join_waitlist", **AT_HARBOR)

    assert party["quoted_wait"] == quote["wait_minutes"]
    link = party["guest_url"]
    assert mcp.call("get_waitlist_place", token=link) == ok(stack.http.get(link))
    left = mcp.call("leave_waitlist", token=link.rpartition("/")[2])
    assert left["status"] == "removed_by_guest"


def test_a_restaurant_without_public_join_cannot_be_found_quoted_or_joined(stack, mcp):
    Restaurant(stack)
    assert mcp.call("list_restaurants")["data"] == []
    for id in ("harbor", "nowhere"):
        quote = mcp.refused("quote_waitlist", location_id=id, party_size=2)
        assert quote == mcp.refused("join_waitlist", **PARTY, location_id=id)
        assert quote["error"] == "not_found"


def test_a_retry_gets_the_same_place_from_the_tool_and_from_the_route(restaurant, mcp, stack):
    keyed = PARTY | {"idempotency_key": "key-4c7e19a0b35d82f6"}
    party = mcp.call("join_waitlist", **keyed, location_id="harbor")
    assert mcp.call("join_waitlist", **keyed, location_id="harbor") == party
    assert ok(stack.http.post("/v1/public/locations/harbor/join", json=keyed), 201) == party


def test_the_doors_limits_bind_the_tool(restaurant, mcp, stack):
    restaurant.change(max_places_per_address=1)
    abroad = AT_HARBOR | {"guest": {"first_name": "Ada", "phone": "+44 7911 123456"}}
    assert mcp.refused("join_waitlist", **abroad)["error"] == "country_not_allowed"

    mcp.call("join_waitlist", **AT_HARBOR)

    other = PARTY | {"guest": {"first_name": "Bo", "phone": PHONE}}
    at_door = stack.http.post("/v1/public/locations/harbor/join", json=other)
    assert (
        mcp.refused("join_waitlist", **other, location_id="harbor")["error"] == refusal(at_door)[1]
    )


def test_a_party_that_no_table_fits_is_told_so(restaurant, mcp):
    assert (
        mcp.refused("quote_waitlist", location_id="harbor", party_size=9)["error"]
        == "no_table_fits"
    )


def test_a_restaurant_is_listed_before_it_has_an_app_and_so_is_an_earlier_releases(
    restaurant, counter, mcp, stack
):
    listed = stack.runtime.get(WaitlistStore).listed_locations
    stack.runtime.database.commit(listed.delete(listed.get(id="harbor")))
    counter.configure(
        """
        [[locations]]
        id = "solo"
        name = "Solo"
        timezone = "UTC"
        public_join = true
        tables = [{ id = "1", seats = 2 }]
        """
    )
    assert [each["id"] for each in mcp.call("list_restaurants")["data"]] == ["harbor", "solo"]
