"""The environment, as a typed model."""

import os
from datetime import timedelta

from pydantic import BaseModel, ConfigDict, Field

TURNSTILE_ORIGIN = "https://challenges.cloudflare.com"


class Settings(BaseModel):
    """Each field is read from the variable of the same name in capitals."""

    model_config = ConfigDict(frozen=True)

    stanchion_stack: str = "stanchion"
    """The stack's name, which its tables' names start with."""

    stanchion_paid_queue: bool = True
    stanchion_waitlist: bool = True
    """Whether that kind of line is deployed. Only the functions for agents are told."""

    stanchion_envelope: bool = False
    """Whether the storefront routes wrap a success as `{statusCode, message, data, timestamp}`."""

    stanchion_play_wallet: str | None = None
    """The path of the sandbox's play wallet. Only the sandbox sets it."""

    stanchion_turnstile_url: str = f"{TURNSTILE_ORIGIN}/turnstile/v0"
    """Where `api.js` and `siteverify` are. The sandbox points it at its stand-in."""

    turnstile_secret: str | None = None
    """The secret that holds Turnstile's secret keys. Only the join's role can read it."""

    stanchion_public_url: str | None = None
    """What links start with, where that is not the address at which requests arrive."""

    stanchion_edge_secret: str | None = Field(None, repr=False)
    """What CloudFront sends with each request. When it is set, no other request is served."""

    stanchion_source_key: str = Field("", repr=False)
    """Keys the hash of a visitor's address. Only the functions that make that hash are given it."""

    stanchion_guest_data_days: int = Field(90, ge=8, le=3650)
    """Longer than an idempotency record is kept, so that a retry finds its result."""

    network: str = "base-sepolia"
    pay_to_address: str | None = None
    facilitator_url: str | None = None
    evm_rpc_url: str | None = None
    refund_key_secret: str | None = None
    """The secret that holds the refund wallet's key. Only the refund worker's role can read it."""

    solana_network: str = "solana"
    solana_pay_to_address: str | None = None
    solana_facilitator_url: str | None = None
    solana_rpc_url: str | None = None
    solana_public_rpc_url: str | None = None
    """The RPC URL that payers are given, since `solana_rpc_url` may hold a credential."""
    solana_refund_key_secret: str | None = None

    cdp_key_secret: str | None = None
    """The secret that holds an API key for Coinbase's facilitator."""

    @property
    def guest_data_retention(self) -> timedelta:
        """How long after a visit a guest's name and contact are kept."""
        return timedelta(days=self.stanchion_guest_data_days)

    @classmethod
    def from_environment(cls) -> "Settings":
        # CloudFormation passes a parameter that was left out as an empty string.
        values = {name: os.environ.get(name.upper(), "").strip() for name in cls.model_fields}
        return cls.model_validate({name: value for name, value in values.items() if value})
