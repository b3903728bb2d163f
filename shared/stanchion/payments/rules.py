"""Payments, and what can be known about them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, StrEnum, auto
from typing import Any


class Rail(StrEnum):
    EVM = "evm"
    SOLANA = "solana"


@dataclass(frozen=True, kw_only=True)
class Offer:
    amount: int
    """In millionths of a dollar, which are USDC's own units."""
    resource: str
    description: str
    output_schema: Mapping[str, Any] = field(default_factory=dict)
    """How version 1 of x402 describes the resource."""
    extensions: Mapping[str, Any] = field(default_factory=dict)
    """Of version 2. They go in the challenge, and to the facilitator with the payment."""


@dataclass(frozen=True, kw_only=True)
class Payment:
    """A signed transfer, with all that is needed to look for it on its chain later."""

    id: str
    """A digest that is the same however the payment is encoded, and in either version of x402."""
    rail: Rail
    network: str
    """As version 1 names it, like `base-sepolia`."""
    asset: str
    payer: str
    pay_to: str
    amount: int
    seen_at: datetime
    """By the system clock, not the injected one, because it is compared with a chain's time."""
    nonce: str | None = None
    valid_before: int | None = None
    blockhash: str | None = None
    memo: str | None = None
    """On Solana, the transaction's memo. Empty if it has none, and None if not known."""

    def is_same_transfer(self, other: "Payment") -> bool:
        """One nonce can be signed twice, for different sums. Only one of the two can land."""
        return (self.id, self.pay_to, self.amount) == (other.id, other.pay_to, other.amount)


@dataclass(frozen=True, kw_only=True)
class SignedPayment:
    """A payment, and what a facilitator needs in order to settle it."""

    payment: Payment
    x402_version: int
    payload: dict[str, Any]


class Outcome(Enum):
    SETTLED = auto()
    REFUSED = auto()
    """The facilitator is definite that this attempt moved nothing."""
    ACCOUNT_REFUSED = auto()
    """The facilitator refused our key, billing or rate, and so made no attempt."""
    UNKNOWN = auto()


@dataclass(frozen=True)
class Settlement:
    outcome: Outcome
    transaction: str | None = None
    reason: str | None = None


class ChainStatus(Enum):
    LANDED = auto()
    """A confirmed transaction holds this payment, and its whole transfer to `pay_to`."""
    NEVER = auto()
    """The payment has not landed, and provably cannot."""
    NOT_YET = auto()
    """The payment may still land, the search is unfinished, or the chain could not be read."""
    UNKNOWABLE = auto()
    """No RPC URL is set for the payment's network."""


@dataclass(frozen=True)
class BlockRange:
    first: int
    last: int

    @property
    def size(self) -> int:
        return self.last - self.first + 1

    def within(self, other: "BlockRange") -> "BlockRange":
        return BlockRange(max(self.first, other.first), min(self.last, other.last))


@dataclass(frozen=True, kw_only=True)
class SearchProgress:
    """Where a search of a chain stopped, so that the next one carries on from there."""

    blocks: tuple[BlockRange, ...] | None = None
    """On EVM, once the nonce is spent: the blocks that are left to read, likeliest first."""
    signature: str | None = None
    """On Solana, once the payment has expired: the oldest transaction that is ruled out."""
    slot: int | None = None
    """A node must have finalized this slot to know of that expiry and that transaction."""

    @property
    def is_nonce_spent(self) -> bool:
        return self.blocks is not None

    def is_further_than(self, earlier: "SearchProgress") -> bool:
        """False for a search that is stuck, or has nothing left to read."""
        return bool(self.blocks or self.signature) and self != earlier


NOT_STARTED = SearchProgress()


@dataclass(frozen=True)
class ChainLookup:
    status: ChainStatus
    transaction: str | None = None
    progress: SearchProgress = NOT_STARTED
    problem: str | None = None
    """For the operator: why the node gave no verdict."""
