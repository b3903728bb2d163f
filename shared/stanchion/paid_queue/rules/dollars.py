"""Amounts are whole millionths of a dollar inside, and like `$0.01` outside."""

from decimal import Decimal

UNITS_PER_DOLLAR = 1_000_000


def from_dollars(text: str) -> int:
    return int(Decimal(text.removeprefix("$")) * UNITS_PER_DOLLAR)


def in_dollars(amount: int) -> str:
    whole, part = divmod(amount, UNITS_PER_DOLLAR)
    return f"${whole}.{f'{part:06}'.rstrip('0'):0<2}" if amount else "$0"


def as_decimal(amount: int) -> Decimal:
    return Decimal(amount) / UNITS_PER_DOLLAR
