"""Reports of service days."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import Query, Response

from stanchion.waitlist.api.dependencies import ERRORS, ReaderDep
from stanchion.waitlist.rules.report import Report
from stanchion.waitlist.schemas.report import ServiceReport, report_csv
from stanchion.waitlist.schemas.report_queries import GroupReportQuery, ReportQuery
from stanchion.waitlist.services.reports import ReportService
from stanchion.web.developer import developer_api
from stanchion.web.responses import csv_download
from stanchion.web.routes import inject

api = developer_api("Reports", ERRORS)
ReportServiceDep = Annotated[ReportService, inject(ReportService)]


@api.route("GET", "/v1/locations/{id}/report")
def get_report(
    id: str, query: Annotated[ReportQuery, Query()], app: ReaderDep, reports: ReportServiceDep
) -> ServiceReport:
    """Totals over the service days, the same for each day and each hour, and every party."""
    (report,) = reports.get(app, [id], query.to_range(), allow_expired=True)
    return ServiceReport.of(report)


@api.route("GET", "/v1/locations/{id}/report.csv", response_class=Response)
def get_report_csv(
    id: str, query: Annotated[ReportQuery, Query()], app: ReaderDep, reports: ReportServiceDep
) -> Response:
    """One row for each party, with local times."""
    return _download(id, reports.get(app, [id], query.to_range(), allow_expired=not query.is_range))


@api.route("GET", "/v1/report.csv", response_class=Response)
def get_group_report_csv(
    query: Annotated[GroupReportQuery, Query()], app: ReaderDep, reports: ReportServiceDep
) -> Response:
    """The rows of several locations, each with its own service days and local times."""
    found = reports.get(app, query.location_ids, query.to_range(), allow_expired=False)
    return _download("report", found)


def _download(name: str, reports: Sequence[Report]) -> Response:
    days = [day for report in reports for day in report.days]
    span = "-to-".join(str(day) for day in sorted({min(days), max(days)}))
    return csv_download(f"{name}-{span}", report_csv(reports))
