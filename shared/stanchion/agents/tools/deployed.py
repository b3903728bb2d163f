"""Which tools a stack has."""

from typing import Any

from stanchion.agents.tools import paid_queue, waitlist
from stanchion.agents.tools.tool import Tool
from stanchion.runtime.settings import Settings


def deployed_tools(settings: Settings) -> list[Tool[Any]]:
    return [
        *(paid_queue.TOOLS if settings.stanchion_paid_queue else []),
        *(waitlist.TOOLS if settings.stanchion_waitlist else []),
    ]
