"""The paid queue's routes that need no payment library."""

from stanchion.paid_queue.api import operator, public, report
from stanchion.web.gateway import route_handler

get_health = route_handler(public.get_health)
get_info = route_handler(public.get_info)
list_queues = route_handler(public.list_queues)
get_board = route_handler(public.get_board)
get_position = route_handler(public.get_position)
claim_refund = route_handler(public.claim_refund)
leave_queue = route_handler(public.leave_queue)

call_next = route_handler(operator.call_next)
put_back_ticket = route_handler(operator.put_back_ticket)
get_ticket = route_handler(operator.get_ticket)
serve_ticket = route_handler(operator.serve_ticket)
write_off_ticket = route_handler(operator.write_off_ticket)
remove_ticket = route_handler(operator.remove_ticket)
cancel_ticket = route_handler(operator.cancel_ticket)
open_queue = route_handler(operator.open_queue)
close_queue = route_handler(operator.close_queue)
list_tickets = route_handler(operator.list_tickets)
add_ticket = route_handler(operator.add_ticket)
list_refunds = route_handler(operator.list_refunds)
retry_refund = route_handler(operator.retry_refund)

get_queue_report = route_handler(report.get_queue_report)
get_queue_report_csv = route_handler(report.get_queue_report_csv)
