"""Adding the records that an earlier release stored to an index that it lacked."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Generic

from stanchion.core.clock import Clock
from stanchion.core.records import Commit, Record
from stanchion.store.collection import Collection, R
from stanchion.store.database import Write
from stanchion.store.indexes import OrderedIndex
from stanchion.store.retries import Conflict, retry_on_conflict

SECOND_SCAN_DELAY = timedelta(hours=1)
TIME_PER_RUN = timedelta(seconds=40)
"""Ends before the next minute's sweep starts."""
ITEMS_PER_SCAN = 1000
ROWS_PER_COMMIT = 25


@dataclass(frozen=True, kw_only=True)
class MigrationProgress(Record):
    """One scan makes an index whole.

    A second, later one finds what the earlier release went on to store meanwhile, as when the
    deploy failed and was rolled back.
    """

    first_scan_ended_at: datetime | None = None
    is_finished: bool = False
    resume_after: tuple[str, str] | None = None
    """The last key that the current scan has read."""

    def is_due(self, now: datetime) -> bool:
        if self.first_scan_ended_at is None:
            return True
        return not self.is_finished and now >= self.first_scan_ended_at + SECOND_SCAN_DELAY

    def scanned_to(self, key: tuple[str, str] | None, now: datetime) -> "MigrationProgress":
        """Without a key, the scan has reached the end of the table."""
        if key:
            return replace(self, resume_after=key)
        if self.first_scan_ended_at is None:
            return replace(self, resume_after=None, first_scan_ended_at=now)
        return replace(self, resume_after=None, is_finished=True)


@dataclass(frozen=True, kw_only=True)
class IndexMigration(Generic[R]):
    """It never writes a record, so it cannot get in the way of a request."""

    clock: Clock
    commit: Commit
    progress: Collection[MigrationProgress]
    records: Collection[R]
    index: OrderedIndex[R]
    place: Callable[[R], tuple[str, str]]
    """A record's list in the index, and its order there."""
    add_write: Callable[[R], Write]

    def has_scanned_once(self) -> bool:
        progress = self.progress.get()
        return progress is not None and progress.first_scan_ended_at is not None

    def advance(self) -> int:
        """Carries on from where the last run stopped. Returns how many records it added."""
        progress = self.progress.get() or MigrationProgress()
        deadline, added = self.clock() + TIME_PER_RUN, 0
        # After a conflict, another run is further on.
        with suppress(Conflict):
            while progress.is_due(now := self.clock()) and now < deadline:
                count, key = self._index_page(progress.resume_after)
                added += count
                progress = self.progress.save(progress.scanned_to(key, now))
        return added

    def reindex(self) -> int:
        """A whole scan now, whatever the migration has done, as after going back a release."""
        added, key = self._index_page(None)
        while key:
            count, key = self._index_page(key)
            added += count
        return added

    def _index_page(self, after: tuple[str, str] | None) -> tuple[int, tuple[str, str] | None]:
        records, key = self.records.scan_page(after, ITEMS_PER_SCAN)
        starts = range(0, len(records), ROWS_PER_COMMIT)
        return sum(self._add_missing(records[i : i + ROWS_PER_COMMIT]) for i in starts), key

    @retry_on_conflict
    def _add_missing(self, records: list[R]) -> int:
        listed = self.index.ids_at(map(self.place, records))
        writes = [self.add_write(each) for each in records if vars(each)["id"] not in listed]
        self.commit(*writes)
        return len(writes)
