"""x402's payment requirements, in the format of either version."""

from dataclasses import dataclass
from typing import Any

from x402.schemas import PaymentPayload, PaymentRequirements, ResourceInfo
from x402.schemas.v1 import PaymentPayloadV1, PaymentRequirementsV1

from stanchion.payments.networks import Network
from stanchion.payments.rules import Offer, SignedPayment

SCHEME = "exact"
MIME_TYPE = "application/json"
VALIDITY_SECONDS = 300
MAX_DESCRIPTION_LENGTH = 500


@dataclass(frozen=True)
class Requirements:
    offer: Offer
    network: Network
    pay_to: str
    extra: dict[str, Any]

    def version_1(self) -> PaymentRequirementsV1:
        return PaymentRequirementsV1(
            scheme=SCHEME,
            network=self.network.name,
            max_amount_required=str(self.offer.amount),
            resource=self.offer.resource,
            description=_description(self.offer),
            mime_type=MIME_TYPE,
            pay_to=self.pay_to,
            max_timeout_seconds=VALIDITY_SECONDS,
            asset=self.network.usdc,
            output_schema=dict(self.offer.output_schema) or None,
            extra=self.extra,
        )

    def version_2(self) -> PaymentRequirements:
        return PaymentRequirements(
            scheme=SCHEME,
            network=self.network.caip2,
            amount=str(self.offer.amount),
            pay_to=self.pay_to,
            max_timeout_seconds=VALIDITY_SECONDS,
            asset=self.network.usdc,
            extra=self.extra,
        )

    def request_for(self, signed: SignedPayment) -> dict[str, Any]:
        """The body of `/verify` and `/settle`. Only the signed payload comes from the client."""
        required: PaymentRequirementsV1 | PaymentRequirements
        payload: PaymentPayloadV1 | PaymentPayload
        if signed.x402_version == 1:
            required = self.version_1()
            payload = PaymentPayloadV1(
                scheme=SCHEME, network=required.network, payload=signed.payload
            )
        else:
            required = self.version_2()
            payload = PaymentPayload(
                accepted=required,
                resource=resource_of(self.offer),
                payload=signed.payload,
                extensions=dict(self.offer.extensions) or None,
            )
        return {
            "x402Version": signed.x402_version,
            "paymentPayload": payload.model_dump(exclude_none=True),
            "paymentRequirements": required.model_dump(exclude_none=True),
        }


def resource_of(offer: Offer) -> ResourceInfo:
    return ResourceInfo(url=offer.resource, description=_description(offer), mime_type=MIME_TYPE)


def _description(offer: Offer) -> str:
    return offer.description[:MAX_DESCRIPTION_LENGTH]
