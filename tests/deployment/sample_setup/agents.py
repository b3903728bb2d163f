from tests.deployment.sample_setup import paid_queue
from tests.support.restaurant import Restaurant


def set_up(stack):
    values = paid_queue.set_up(stack)
    Restaurant(stack, public_join=True)
    return values
