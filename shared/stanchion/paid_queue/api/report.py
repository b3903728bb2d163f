"""A queue's day, for its operator."""

from typing import Annotated

from fastapi import Query, Response

from stanchion.paid_queue.api.dependencies import OperatorDep, queue_api
from stanchion.paid_queue.schemas.report import QueueReport, QueueReportQuery, report_csv
from stanchion.paid_queue.services.reports import ReportService
from stanchion.web.responses import csv_download
from stanchion.web.routes import inject

api = queue_api("Counter")
ReportQuery = Annotated[QueueReportQuery, Query()]
ReportServiceDep = Annotated[ReportService, inject(ReportService)]


@api.route("GET", "/queues/{id}/report")
def get_queue_report(
    id: str, _: OperatorDep, query: ReportQuery, reports: ReportServiceDep
) -> QueueReport:
    """What has become of the tickets that joined on one day, and of their holds."""
    return QueueReport.of(reports.get(id, query.day))


@api.route("GET", "/queues/{id}/report.csv", response_class=Response)
def get_queue_report_csv(
    id: str, _: OperatorDep, query: ReportQuery, reports: ReportServiceDep
) -> Response:
    """One row for each ticket, with local times."""
    report = reports.get(id, query.day)
    return csv_download(f"{report.queue_id}-{report.day}", report_csv(report))
