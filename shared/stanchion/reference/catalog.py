"""Every route and every job. Tests check `template.yaml` and `events/` against these lists."""

from stanchion.agents.api import instructions, mcp
from stanchion.delivery import api as delivery
from stanchion.delivery.jobs.relay import relay_outbox, sweep_outbox
from stanchion.delivery.jobs.texts import send_text
from stanchion.delivery.jobs.webhooks import fan_out_notice, send_webhook
from stanchion.pages.api import assets as pages
from stanchion.pages.api import logos, qr, room
from stanchion.paid_queue.api import operator, paid, public
from stanchion.paid_queue.api import report as queue_report
from stanchion.paid_queue.jobs.callbacks import send_callback
from stanchion.paid_queue.jobs.reconcile import reconcile_payments
from stanchion.paid_queue.jobs.refunds import pay_refund
from stanchion.paid_queue.jobs.sweep import sweep_queues
from stanchion.reference import api as reference
from stanchion.runtime.jobs import Job, Trigger, Worker
from stanchion.shop import api as shop
from stanchion.ticketing.api import invitations, lists, organizer, sources, storefront
from stanchion.ticketing.jobs import sample_sales, sweep_tickets
from stanchion.waiting_room import api as waiting_room
from stanchion.waiting_room.jobs.sweep import sweep_room, sweep_rooms, sweep_stretch
from stanchion.waitlist.api import (
    floor,
    guest,
    host,
    line,
    messages,
    report,
    reservations,
    settings,
    text_outcomes,
)
from stanchion.waitlist.jobs.replies import hear_replies
from stanchion.waitlist.jobs.sweep import sweep_waitlists
from stanchion.web.routes import Route

_APIS = (
    *(waiting_room, storefront, organizer, lists, sources, invitations, shop),
    *(public, paid, operator, queue_report),
    *(line, host, report, settings, floor, reservations, guest, messages),
    *(instructions, mcp),
    *(text_outcomes, delivery, logos, qr, room, reference),
)
ROUTES = [route for api in _APIS for route in vars(api).values() if isinstance(route, Route)]
PAGES = pages.ROUTES
JOBS: list[Job] = [
    sweep_rooms,
    sweep_tickets,
    sample_sales,
    sweep_queues,
    reconcile_payments,
    sweep_waitlists,
    sweep_outbox,
]
WORKERS: list[Worker] = [
    send_text,
    fan_out_notice,
    send_webhook,
    pay_refund,
    send_callback,
    sweep_room,
    sweep_stretch,
]
TRIGGERS: list[Trigger] = [relay_outbox, hear_replies]
