import pytest

from tests.agents.client import McpClient
from tests.paid_queue.paid_counter import PaidCounter
from tests.support.facilitator import Facilitator


@pytest.fixture
def fake():
    with Facilitator() as fake:
        yield fake


@pytest.fixture
def counter(stack, fake):
    return PaidCounter(stack, fake)


@pytest.fixture
def mcp(stack):
    return McpClient(stack.http)
