"""What anyone may see of the venue: its profile, its terms and its rails."""

from pydantic import Field

from stanchion.paid_queue.payloads import CamelCaseModel
from stanchion.paid_queue.rules.dollars import in_dollars
from stanchion.paid_queue.rules.venue import HoldPolicy
from stanchion.paid_queue.services.queues import VenueInfo
from stanchion.payments.rails import PaymentOptions
from stanchion.payments.rules import Rail
from stanchion.web.wording import WordedResponse


class VenueProfile(CamelCaseModel, from_attributes=True):
    name: str
    description: str | None
    color: str | None
    logo: str | None
    timezone: str
    address: str | None
    phone: str | None


class Terms(CamelCaseModel):
    join_price: str
    refund_if_not_served_minutes: int
    description: str

    @classmethod
    def of(cls, policy: HoldPolicy, price: int) -> "Terms":
        return cls(
            join_price=in_dollars(price),
            refund_if_not_served_minutes=policy.refund_if_not_served_minutes,
            description=policy.describe(price),
        )


class Health(CamelCaseModel):
    ok: bool = True
    service: str = "stanchion"
    venue: str


class RailProfile(CamelCaseModel, from_attributes=True):
    rail: Rail
    network: str
    asset: str
    pay_to: str
    facilitator: str


class PaymentProfile(CamelCaseModel):
    protocol: str = "x402"
    rails: list[RailProfile]
    play_wallet: str | None = Field(description="Only in a sandbox that takes play money.")

    @classmethod
    def of(cls, options: PaymentOptions) -> "PaymentProfile":
        return cls(
            rails=[RailProfile.model_validate(rail) for rail in options.rails],
            play_wallet=options.play_wallet,
        )


class Prices(CamelCaseModel):
    join: str


class Info(CamelCaseModel, WordedResponse):
    venue: VenueProfile
    hold_policy: Terms
    prices: Prices
    payment: PaymentProfile
    text_countries: tuple[str, ...] = Field(
        description="Where a free join's number can be texted. Empty if nobody is texted."
    )

    @classmethod
    def of(cls, info: VenueInfo) -> "Info":
        price = info.policy.join_price
        return cls(
            venue=VenueProfile.model_validate(info.venue),
            hold_policy=Terms.of(info.policy, price),
            prices=Prices(join=in_dollars(price)),
            payment=PaymentProfile.of(info.payment_options),
            text_countries=info.venue.text_countries if info.venue.sends_texts else (),
        )
