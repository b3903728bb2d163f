"""What a report is asked for."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from stanchion.core.errors import InvalidRequest
from stanchion.core.fields import Day
from stanchion.waitlist.rules.report_days import MAX_DAYS, DayRange


class ReportQuery(BaseModel):
    day: Day | None = Field(None, description="One service day. The current one, unless given.")
    first: Day | None = Field(None, alias="from", description="Alone, it runs through today.")
    last: Day | None = Field(
        None, alias="to", description=f"Included. At most {MAX_DAYS} days. Alone, it is one day."
    )

    @property
    def is_range(self) -> bool:
        return bool(self.first or self.last)

    def to_range(self) -> DayRange:
        if self.day and self.is_range:
            raise InvalidRequest("day: give either this, or from and to")
        return DayRange(self.first or self.day, self.last or self.day)


class GroupReportQuery(ReportQuery):
    model_config = ConfigDict(extra="forbid")

    locations: list[Annotated[str, Field(max_length=10_000)]] = Field(
        [], description="Ids, with commas between. All of the app's, unless given."
    )

    @property
    def location_ids(self) -> list[str]:
        ids = (id.strip() for listed in self.locations for id in listed.split(","))
        return list(dict.fromkeys(filter(None, ids)))
