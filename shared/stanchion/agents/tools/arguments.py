"""What the tools take. Unlike the released routes, they refuse a field that they do not know."""

from typing import Annotated

from pydantic import AfterValidator, Field

from stanchion.access.schemas import IdempotencyKey
from stanchion.core.fields import Name, SingleLine, StrictModel
from stanchion.paid_queue.rules.paid_join import MIN_KEY_LENGTH
from stanchion.paid_queue.schemas.requests import JoinQueueRequest
from stanchion.waitlist.schemas.requests import (
    Area,
    PartySize,
    PublicJoinRequest,
    ReachableGuestRequest,
)

Token = Annotated[
    SingleLine, Field(max_length=2000), AfterValidator(lambda link: link.rpartition("/")[2])
]
LocationId = Annotated[Name, Field(description="An id from list_restaurants.")]


class NoArguments(StrictModel):
    pass


class JoinQueueArguments(JoinQueueRequest, extra="forbid"):
    queue: Name = Field(description="An id from list_queues.")
    idempotency_key: Annotated[IdempotencyKey, Field(min_length=MIN_KEY_LENGTH)] | None = Field(
        None,
        alias="idempotencyKey",
        description="Random and secret. A retry with it gets the same ticket, for one payment.",
    )


class TicketArguments(StrictModel):
    token: Token = Field(description="The ticket's `token`, or its `positionUrl`.")


class QuoteArguments(StrictModel):
    location_id: LocationId
    party_size: PartySize
    area: Area = None


class WaitlistGuest(ReachableGuestRequest, extra="forbid"):
    pass


class JoinWaitlistArguments(PublicJoinRequest, extra="forbid"):
    location_id: LocationId
    guest: WaitlistGuest

    def to_request(self) -> PublicJoinRequest:
        """The route's own body, so that a retry may come through either."""
        return PublicJoinRequest.model_validate(self.model_dump())


class PartyArguments(StrictModel):
    token: Token = Field(description="The party's `guest_url`, or its last part.")
