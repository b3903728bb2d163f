"""The paid queue's background work that needs no payment library."""

from stanchion.paid_queue.jobs import callbacks, sweep
from stanchion.runtime.jobs import job_handler, worker_handler

sweep_queues = job_handler(sweep.sweep_queues)
send_callback = worker_handler(callbacks.send_callback)
