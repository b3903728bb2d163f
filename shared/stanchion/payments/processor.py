"""Asking for a payment, and taking it."""

from dataclasses import dataclass
from typing import Any

from x402.schemas import PaymentRequired, SettleResponse
from x402.schemas.v1 import PaymentRequiredV1

from stanchion.core.clock import system_clock
from stanchion.payments import evm, headers, solana
from stanchion.payments.errors import FacilitatorUnavailable, PaymentInvalid, PaymentsNotConfigured
from stanchion.payments.facilitators import Facilitators
from stanchion.payments.networks import NETWORKS
from stanchion.payments.rails import RailSettings, configured_rails
from stanchion.payments.requirements import Requirements, resource_of
from stanchion.payments.rules import Offer, Payment, Rail, Settlement, SignedPayment
from stanchion.runtime.locator import Runtime

# An unsettled payment can land until it expires. The extra 30 seconds allow for a fast clock.
MAX_VALIDITY_SECONDS = 10 * 60 + 30
MAX_ERROR_LENGTH = 300
ONLY_VERSION_2 = "Payments are taken only in version 2 of x402. See the PAYMENT-REQUIRED header."


@dataclass(frozen=True)
class Challenge:
    body: dict[str, Any]
    """The challenge in x402 version 1."""
    version_2: dict[str, Any] | None
    """None if no rail takes that version."""
    accepts_version_2: list[dict[str, Any]]
    """Its `accepts`, without what is offered only because `/supported` is down."""

    @property
    def headers(self) -> dict[str, str]:
        """Without the header, a client that speaks both versions turns to the body."""
        return {headers.CHALLENGE_HEADER: headers.encode(self.version_2)} if self.version_2 else {}


@dataclass(frozen=True)
class Receipt:
    x402_version: int
    content: dict[str, Any]

    @property
    def headers(self) -> dict[str, str]:
        return {headers.RECEIPT_HEADERS[self.x402_version]: headers.encode(self.content)}


class PaymentProcessor:
    def __init__(self, runtime: Runtime) -> None:
        self._settings = runtime.settings
        self._clock = runtime.clock
        self._facilitators = runtime.get(Facilitators)

    def challenge(self, offer: Offer, error: str | None = None) -> Challenge:
        """Raises `PaymentsNotConfigured` or `FacilitatorUnavailable` when it can offer no rail."""
        version_1, version_2 = self._requirements(offer, 1), self._requirements(offer, 2)
        if not version_1 and not version_2:
            raise FacilitatorUnavailable("No payment can be taken just now. Try again.")
        prompt = "X-PAYMENT header is required" if version_1 else ONLY_VERSION_2
        body = PaymentRequiredV1(
            error=error or prompt,
            accepts=[each.version_1() for each in version_1],
        )
        header = PaymentRequired(
            error=(error or "PAYMENT-SIGNATURE header is required")[:MAX_ERROR_LENGTH],
            resource=resource_of(offer),
            accepts=[each.version_2() for each in version_2],
            extensions=dict(offer.extensions) or None,
        )
        listed = (each for each in version_2 if 2 in self._facilitators.support(each.network))
        return Challenge(
            body.model_dump(exclude_none=True),
            header.model_dump(exclude_none=True) if version_2 else None,
            [each.version_2().model_dump(exclude_none=True) for each in listed],
        )

    def parse(self, header: str) -> SignedPayment:
        """Parses either version's header with no network call. Raises `PaymentInvalid`."""
        decoded = headers.decode_payment(header)
        if decoded.network.rail is Rail.EVM:
            return evm.parse(decoded, system_clock())
        rail = self._rail_on(decoded.network.name)
        return solana.parse(decoded, system_clock(), rail.pay_to if rail else None)

    def verify(self, signed: SignedPayment, offer: Offer) -> None:
        """Raises `PaymentInvalid` or `FacilitatorUnavailable`."""
        payment = signed.payment
        rail = self._rail_on(payment.network)
        if rail is None:
            raise PaymentInvalid(f"Payments on {payment.network} are not accepted here.")
        if payment.asset != rail.asset:
            raise PaymentInvalid("The payment is not in USDC.")
        if not _is_addressed_to(payment, rail):
            raise PaymentInvalid(f"The payment must go to {rail.pay_to}.")
        if payment.amount < offer.amount:
            raise PaymentInvalid(f"The payment is for {payment.amount} units, not {offer.amount}.")
        now = max(self._clock(), system_clock()).timestamp()
        if (payment.valid_before or 0) > now + MAX_VALIDITY_SECONDS:
            raise PaymentInvalid("The payment's 'validBefore' must be within ten minutes from now.")
        self._facilitators.verify(signed, offer)

    def settle(self, signed: SignedPayment, offer: Offer) -> Settlement:
        """Makes one attempt to settle a verified payment. Never raises."""
        return self._facilitators.settle(signed, offer)

    def receipt(self, payment: Payment, x402_version: int, transaction: str | None) -> Receipt:
        receipt = SettleResponse(
            success=True,
            transaction=transaction or "",
            network=NETWORKS[payment.network].name_in_version(x402_version),
            payer=payment.payer,
        )
        return Receipt(x402_version, receipt.model_dump(exclude_none=True))

    def _rails(self) -> list[RailSettings]:
        if rails := configured_rails(self._settings):
            return rails
        raise PaymentsNotConfigured(
            f"{PaymentsNotConfigured.message} Set PAY_TO_ADDRESS or SOLANA_PAY_TO_ADDRESS."
        )

    def _rail_on(self, network: str) -> RailSettings | None:
        return next((rail for rail in self._rails() if rail.network == network), None)

    def _requirements(self, offer: Offer, x402_version: int) -> list[Requirements]:
        requirements = []
        for rail in self._rails():
            network = NETWORKS[rail.network]
            support = self._facilitators.support(network)
            # An EVM payment needs nothing from `/supported`, so it is offered while that is down.
            if rail.rail is Rail.EVM and (x402_version in support or not support):
                requirements.append(
                    Requirements(offer, network, rail.pay_to, network.eip712_domain)
                )
            elif rail.rail is Rail.SOLANA and (fee_payer := support.get(x402_version)):
                rpc_url = self._settings.solana_public_rpc_url or network.public_rpc_url
                extra = {"feePayer": fee_payer, "rpcUrl": rpc_url}
                requirements.append(Requirements(offer, network, rail.pay_to, extra))
        return requirements


def _is_addressed_to(payment: Payment, rail: RailSettings) -> bool:
    return payment.pay_to == (rail.pay_to.lower() if rail.rail is Rail.EVM else rail.pay_to)
