"""Signing a POST as Standard Webhooks specifies."""

from standardwebhooks import Webhook

from stanchion.core.clock import system_clock


def signed_headers(secret: str, message_id: str, body: bytes) -> dict[str, str]:
    # A receiver checks the timestamp against real time, not the sandbox's movable clock.
    sent_at = system_clock()
    return {
        "content-type": "application/json",
        "user-agent": "Stanchion",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(sent_at.timestamp())),
        "webhook-signature": Webhook(secret).sign(message_id, sent_at, body),
    }
