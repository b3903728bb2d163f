"""A day's report, as totals and as a spreadsheet."""

from datetime import date, datetime
from statistics import fmean, median
from zoneinfo import ZoneInfo

from pydantic import Field

from stanchion.core.errors import InvalidRequest
from stanchion.core.fields import Day, StrictModel
from stanchion.core.spreadsheet import as_csv
from stanchion.paid_queue.payloads import CamelCaseModel
from stanchion.paid_queue.rules.dollars import as_decimal, in_dollars
from stanchion.paid_queue.rules.report import DayReport, Hold, Outcome, Visit
from stanchion.web.responses import fits_one_answer

_COLUMNS = (
    *("ticket_id", "number", "name", "party", "outcome", "desk"),
    *("joined_at", "called_at", "closed_at", "quoted_minutes", "waited_minutes"),
    *("hold_usd", "hold"),
)


class QueueReportQuery(StrictModel):
    day: Day | None = Field(None, description="In the venue's time zone. Today, unless given.")


class Waits(CamelCaseModel):
    """In minutes, of the tickets that were called or served."""

    count: int
    mean: float
    median: float
    longest: float
    mean_quoted: float

    @classmethod
    def of(cls, visits: list[Visit]) -> "Waits | None":
        quotes = [each.ticket.quoted_minutes for each in visits if each.waited_minutes is not None]
        waits = [wait for each in visits if (wait := each.waited_minutes) is not None]
        if not waits:
            return None
        return cls(
            count=len(waits),
            mean=round(fmean(waits), 1),
            median=round(median(waits), 1),
            longest=round(max(waits), 1),
            mean_quoted=round(fmean(quotes), 1),
        )


class HoldTotal(CamelCaseModel):
    count: int
    amount: str

    @classmethod
    def of(cls, amounts: list[int]) -> "HoldTotal":
        return cls(count=len(amounts), amount=in_dollars(sum(amounts)))


class HoldTotals(CamelCaseModel):
    taken: HoldTotal = Field(description="The sum of the others.")
    returned: HoldTotal = Field(description="Paid back.")
    owed: HoldTotal = Field(description="Due back, and not paid yet.")
    kept: HoldTotal
    held: HoldTotal = Field(description="Of tickets that are still open.")

    @classmethod
    def of(cls, report: DayReport) -> "HoldTotals":
        parts = {hold.value: HoldTotal.of(report.amounts(hold)) for hold in Hold}
        return cls(taken=HoldTotal.of(report.amounts(*Hold)), **parts)


class QueueReport(CamelCaseModel):
    queue_id: str
    day: date
    timezone: str
    joined: int = Field(description="The sum of the other counts.")
    served: int
    left: int
    cancelled: int = Field(description="Removed or cancelled by staff.")
    no_shows: int
    timed_out: int = Field(description="Claimed after too long a wait, or lapsed.")
    open: int
    waits: Waits | None
    holds: HoldTotals

    @classmethod
    def of(cls, report: DayReport) -> "QueueReport":
        return cls(
            queue_id=report.queue_id,
            day=report.day,
            timezone=report.zone.key,
            joined=len(report.visits),
            served=report.count(Outcome.SERVED),
            left=report.count(Outcome.LEFT),
            cancelled=report.count(Outcome.CANCELLED),
            no_shows=report.count(Outcome.NO_SHOW),
            timed_out=report.count(Outcome.TIMED_OUT),
            open=report.count(Outcome.OPEN),
            waits=Waits.of(report.visits),
            holds=HoldTotals.of(report),
        )


def report_csv(report: DayReport) -> str:
    text = as_csv(_COLUMNS, (_row(visit, report.zone) for visit in report.visits))
    if not fits_one_answer(text):
        raise InvalidRequest("That day's spreadsheet is over 6 MB. Its totals can still be read.")
    return text


def _row(visit: Visit, zone: ZoneInfo) -> list[object]:
    def local(moment: datetime | None) -> str | None:
        return moment.astimezone(zone).isoformat(" ", "minutes") if moment else None

    ticket, waited = visit.ticket, visit.waited_minutes
    return [
        *(ticket.id, ticket.number, ticket.visitor.name, ticket.visitor.party),
        *(visit.outcome, ticket.desk),
        *(local(ticket.joined_at), local(ticket.called_at), local(ticket.closed_at)),
        *(ticket.quoted_minutes, None if waited is None else round(waited, 1)),
        *(as_decimal(ticket.amount), visit.hold),
    ]
