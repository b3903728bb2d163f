"""`/skill.md` and `/llms.txt`: the sections in `templates/`, filled in from the configuration."""

import json
import re
from collections.abc import Iterable, Iterator
from importlib.resources import files
from string import Template

from stanchion.access.rules.apps import Environment
from stanchion.agents.services import Directory
from stanchion.paid_queue.rules.dollars import in_dollars
from stanchion.paid_queue.rules.venue import HoldPolicy, Queue
from stanchion.payments.networks import NETWORKS
from stanchion.payments.rails import RailSettings
from stanchion.waitlist.rules.location import Location

_NOTHING = "Nothing can be joined here at present.\n"
_NO_RAILS = "- None is set up yet, so a queue with a price answers 503 `PAYMENTS_NOT_CONFIGURED`."


def skill_md(directory: Directory, url: str) -> str:
    summary = json.dumps(_summary(directory), ensure_ascii=False)
    sections = [_fill("skill", summary=summary, title=_plain(_title(directory)), url=url)]
    if directory.queues:
        sections += _queue_sections(directory, url)
    if directory.restaurants:
        listed, example = _lines(map(_restaurant, directory.restaurants)), directory.restaurants[0]
        sections.append(_fill("skill-restaurants", url=url, restaurants=listed, id=example.id))
    return "\n".join(sections if len(sections) > 1 else [*sections, _NOTHING])


def llms_txt(directory: Directory, url: str) -> str:
    summary = _plain(_summary(directory))
    sections = [_fill("llms", summary=summary, title=_plain(_title(directory)))]
    if directory.queues:
        sections.append(_fill("llms-queues", url=url, queues=_queues(directory)))
    if directory.restaurants:
        listed = _lines(map(_restaurant, directory.restaurants))
        sections.append(_fill("llms-restaurants", url=url, restaurants=listed))
    return "\n".join([*sections, _fill("llms-links", url=url)])


def _queue_sections(directory: Directory, url: str) -> Iterator[str]:
    policy = directory.policy
    yield _fill("skill-queues", url=url, queues=_queues(directory), id=directory.queues[0].id)
    if directory.has_prices:
        yield _fill(
            "skill-payments",
            url=url,
            rails=_lines(map(_rail, directory.rails)) or _NO_RAILS,
            late_minutes=policy.refund_if_not_served_minutes,
            per_payer=policy.paid_joins_per_payer_per_hour,
            per_address=policy.paid_joins_per_address_per_hour,
        )
    yield _fill("skill-callbacks")


def _title(directory: Directory) -> str:
    names = [directory.venue.name] if directory.queues else [r.name for r in directory.restaurants]
    return names[0] if len(names) == 1 else "Stanchion"


def _summary(directory: Directory) -> str:
    lines = [
        *([f"a queue at {directory.venue.name}"] if directory.queues else []),
        *(["a restaurant's waitlist"] if directory.restaurants else []),
    ]
    return f"Join {' or '.join(lines or ['a line'])} for a guest, and follow their place."


def _queues(directory: Directory) -> str:
    zone = directory.venue.timezone
    return _lines(_queue(queue, directory.policy, zone) for queue in directory.queues)


def _queue(queue: Queue, policy: HoldPolicy, timezone: str) -> Iterator[str]:
    yield f"- `{queue.id}`: {_plain(queue.name)}."
    if queue.description:
        yield _plain(queue.description).removesuffix(".") + "."
    yield f"The hold is {in_dollars(price)}." if (price := queue.price(policy)) else "Free."
    yield f"A called guest has {queue.grace_minutes} minutes to come."
    if queue.hours:
        yield f"Hours, in {timezone}: {_plain(queue.hours)}."


def _restaurant(location: Location) -> Iterator[str]:
    yield f"- `{location.id}`: {_plain(location.name)}."
    yield f"Takes phone numbers from {', '.join(location.door_countries)}."
    if location.areas:
        yield f"Areas: {_plain(', '.join(location.areas))}."
    if location.hours:
        yield f"Hours, in {location.timezone}: {_plain(location.hours)}."
    if location.environment is Environment.TEST:
        yield "It is for tests, and texts nobody."


def _rail(rail: RailSettings) -> Iterator[str]:
    network = NETWORKS[rail.network]
    yield f"- `{network.name}` (`{network.caip2}`), to `{rail.pay_to}`."
    if network.is_test:
        yield "This is a test network."


def _lines(items: Iterable[Iterable[str]]) -> str:
    return "\n".join(" ".join(sentences) for sentences in items)


def _plain(text: str) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(r"[\\`*_\[\]<>#]", r"\\\g<0>", text)


def _fill(section: str, **values: object) -> str:
    source = files("stanchion.agents") / "templates" / f"{section}.md.template"
    return Template(source.read_text(encoding="utf-8")).substitute(values)
