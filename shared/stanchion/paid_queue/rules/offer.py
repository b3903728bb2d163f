"""What an x402 client is offered, and at what price."""

from enum import Enum, auto

from stanchion.paid_queue.rules import directories
from stanchion.paid_queue.rules.venue import HoldPolicy, Queue
from stanchion.payments.rules import Offer

JOIN_DESCRIPTION = (
    "A place in a live queue. The price is a hold, which comes back when you are served."
)


class Transport(Enum):
    HTTP = auto()
    MCP = auto()


def offer_to_join(price: int, public_url: str, example_queue: str, transport: Transport) -> Offer:
    if transport is Transport.MCP:
        path, listing = "/mcp", directories.bazaar_tool(example_queue)
    else:
        path, listing = "/join", directories.bazaar_route(example_queue)
    return Offer(
        amount=price,
        resource=public_url + path,
        description=JOIN_DESCRIPTION,
        output_schema=directories.VERSION_1_SCHEMA,
        extensions={"bazaar": listing},
    )


def example_queue_id(policy: HoldPolicy, queues: list[Queue], price: int) -> str:
    """A directory shows it to everyone, so it comes from the configuration and not the request."""
    at_price = (queue.id for queue in queues if queue.is_listed and queue.price(policy) == price)
    return next(at_price, "QUEUE_ID")


def price_to_join(policy: HoldPolicy, queues: list[Queue], queue_id: str | None) -> int:
    """A probe that names no known queue gets the policy's price, or else the lowest above zero."""
    if named := next((queue for queue in queues if queue.id == queue_id), None):
        return named.price(policy)
    prices = (queue.price(policy) for queue in queues if queue.is_listed)
    return policy.join_price or min(filter(None, prices), default=0)


def paid_queue_ids_by_price(policy: HoldPolicy, queues: list[Queue]) -> dict[int, list[str]]:
    """The hold policy's price comes first."""
    by_price: dict[int, list[str]] = {policy.join_price: []}
    for queue in queues:
        by_price.setdefault(queue.price(policy), []).append(queue.id)
    return {price: queue_ids for price, queue_ids in by_price.items() if price and queue_ids}
