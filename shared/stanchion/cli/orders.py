"""`stanchion orders`."""

import sys
from pathlib import Path

import click

from stanchion.cli.output import OUTPUT_FILE, write_output
from stanchion.cli.target import Target, target_options
from stanchion.ticketing.rules.order import OrderStatus
from stanchion.ticketing.rules.order_csv import CSV_HEADER
from stanchion.ticketing.services.order_lists import OrderListService
from stanchion.ticketing.services.order_migration import order_migration


@click.command()
@click.argument("event")
@click.argument("file", type=OUTPUT_FILE, default="-")
@click.option(
    "--status", type=click.Choice(OrderStatus, case_sensitive=False), help="Only these orders."
)
@click.option(
    "--reindex",
    is_flag=True,
    help="First scan for orders that were placed after going back to an earlier release.",
)
@target_options
def orders(
    target: Target, event: str, file: Path, status: OrderStatus | None, reindex: bool
) -> None:
    """Write all of an event's orders as CSV, to FILE or to standard output."""
    with target.connect() as runtime:
        if reindex:
            added = runtime.get(order_migration).reindex()
            click.echo(f"Orders added to their events' lists: {added:,}", err=True)
        # All are read before any is written, so that a failure leaves no partial file.
        export = runtime.get(OrderListService).export(event.strip(), status)
        with click.progressbar(
            export, show_pos=True, file=sys.stderr, hidden=not sys.stderr.isatty()
        ) as bar:
            lines = list(bar)
    write_output(file, CSV_HEADER + "".join(lines))
    click.echo(f"Orders written: {len(lines):,}", err=True)
