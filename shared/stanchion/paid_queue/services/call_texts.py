"""Adding a ticket's text to the outbox."""

from stanchion.delivery.rules.texts import Text
from stanchion.delivery.services.outbox import Outbox
from stanchion.paid_queue.rules.call_text import CallText
from stanchion.paid_queue.rules.venue import Venue
from stanchion.store.collection import Put


def text_writes(outbox: Outbox, venue: Venue, text: CallText | None) -> list[Put[Text]]:
    if text is None:
        return []
    return [outbox.text_write(text.to, text.body, venue.sending_number, skip=venue.is_test)]
