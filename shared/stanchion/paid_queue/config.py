"""The venue, the hold policy and the queues, as the configuration describes them."""

import re
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, StrictBool, StrictInt, model_validator

from stanchion.access.rules.apps import Environment
from stanchion.core.fields import (
    Color,
    Id,
    LogoPath,
    Minutes,
    Name,
    ShortText,
    StrictModel,
    TimeZone,
)
from stanchion.delivery.config import Country, SendingNumber
from stanchion.hours.config import Hours
from stanchion.paid_queue.rules.dollars import from_dollars, in_dollars
from stanchion.paid_queue.rules.servers import MAX_LIVE_SERVERS
from stanchion.paid_queue.rules.venue import Eta, HoldPolicy, Queue, Venue
from stanchion.words.config import Links, VenueWords, to_links


def _dollars(value: object) -> str:
    amount = str(value).strip().removeprefix("$")
    if not re.fullmatch(r"[0-9]{1,6}(\.[0-9]{1,6})?", amount):
        raise ValueError('must be an amount in dollars like "$0.01", with at most six decimals')
    return in_dollars(from_dollars(amount))


Dollars = Annotated[str, BeforeValidator(_dollars)]
Duration = Annotated[StrictInt, Field(ge=0, le=24 * 60)]
JoinsPerHour = Annotated[StrictInt, Field(ge=1, le=100_000)]


class VenueSpec(StrictModel):
    name: Name
    description: ShortText | None = None
    color: Color | None = None
    logo: LogoPath | None = None
    links: Links = ()
    words: VenueWords = Field(default_factory=dict)
    timezone: TimeZone = "UTC"
    address: ShortText | None = None
    phone: Name | None = None
    country: Country = "US"
    text_when_called: StrictBool = False
    sending_number: SendingNumber | None = None
    public_join_countries: tuple[Country, ...] = Field((), description="Else only `country`.")
    environment: Environment | None = Field(None, description="Else keys of both are accepted.")

    def to_venue(self) -> Venue:
        fields = dict(self)
        fields["links"] = to_links(self.links)
        return Venue(**fields)


class HoldPolicySpec(StrictModel):
    join_price: Dollars = "$0"
    refund_if_not_served_minutes: Duration = 30
    description: ShortText | None = None
    paid_joins_per_payer_per_hour: JoinsPerHour = HoldPolicy.paid_joins_per_payer_per_hour
    paid_joins_per_address_per_hour: JoinsPerHour = HoldPolicy.paid_joins_per_address_per_hour

    @classmethod
    def of(cls, policy: HoldPolicy) -> "HoldPolicySpec":
        fields = {name: getattr(policy, name) for name in cls.model_fields}
        return cls.model_validate(fields | {"join_price": in_dollars(policy.join_price)})

    def to_policy(self) -> HoldPolicy:
        fields = dict(self)
        fields["join_price"] = from_dollars(self.join_price)
        return HoldPolicy(**fields)


class QueueSpec(StrictModel):
    id: Id
    name: Name
    description: ShortText | None = None
    join_price: Dollars | None = Field(None, description="The hold policy's, unless given.")
    avg_serve_minutes: Minutes = 10
    parallel_servers: Annotated[StrictInt, Field(ge=1, le=1000)] = 1
    eta: Eta = Eta.FORMULA
    max_length: Annotated[StrictInt, Field(ge=1, le=1000)] = 50
    max_places_per_address: Annotated[StrictInt, Field(ge=1, le=1000)] | None = None
    grace_minutes: Duration = 5
    open: StrictBool = True
    hours: Hours | None = Field(None, description="In the venue's time zone.")

    @model_validator(mode="after")
    def _require_few_live_servers(self) -> Self:
        if self.eta is Eta.LIVE and self.parallel_servers > MAX_LIVE_SERVERS:
            raise ValueError(f'eta = "live" needs parallel_servers of at most {MAX_LIVE_SERVERS}')
        return self

    @classmethod
    def of(cls, queue: Queue) -> "QueueSpec":
        fields = {name: getattr(queue, name) for name in cls.model_fields}
        if queue.join_price is not None:
            fields["join_price"] = in_dollars(queue.join_price)
        return cls.model_validate(fields)

    def to_queue(self, rank: int) -> Queue:
        fields = dict(self)
        if self.join_price is not None:
            fields["join_price"] = from_dollars(self.join_price)
        return Queue(**fields, rank=rank)
