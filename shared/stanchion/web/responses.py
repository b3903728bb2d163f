"""How large an answer may be, and sending one as a file."""

from fastapi import Response

MAX_ESCAPED_BYTES = 6_200_000
"""Lambda returns at most 6 MiB, in which the body is a JSON string."""


def fits_one_answer(body: str) -> bool:
    return len(body.encode()) + sum(map(body.count, '"\\\r\n')) <= MAX_ESCAPED_BYTES


def csv_download(name: str, text: str) -> Response:
    headers = {"content-disposition": f'attachment; filename="{name}.csv"'}
    return Response(text, media_type="text/csv", headers=headers)
