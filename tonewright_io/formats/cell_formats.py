"""A workbook's cell as its user sees it: 123 under the format `00000` was typed as 00123."""

import re
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from typing import Any

_TOKEN = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|General|[#0?]+(?:,[#0?]+)*(?:\.[#0?]+)?|.')


def displayed_text(value: Any, number_format: str | None) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return _number(Decimal(f"{value:.15g}"), number_format or "General")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
    if isinstance(value, time):
        return f"{value.hour}:{value:%M:%S}".removesuffix(":00")
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return re.sub(r"_x([0-9A-F]{4})_", lambda code: chr(int(code[1], 16)), str(value)).strip()


def _number(value: Decimal, number_format: str) -> str:
    tokens = _TOKEN.findall(number_format.split(";")[0])
    places = [token for token in tokens if token[0] in "#0?" or token == "General"]
    sign, size = "-" if value < 0 else "", abs(value)
    if not value.is_finite() or size >= 10**15:
        return f"{value:f}"
    if "/" in tokens and size % 1:
        whole, part = divmod(Fraction(size).limit_denominator(99), 1)
        return sign + " ".join(str(piece) for piece in (whole, part) if piece)
    if len(places) > 1 and not "".join(places).strip("0") and not size % 1:  # a code: 000-0000
        digits = f"{int(size):0{len(''.join(places))}}"
        if len(digits) == len("".join(places)):
            rest = iter(digits)
            filled = (
                "".join(next(rest) for _ in t) if t in places else _literal(t) for t in tokens
            )
            return sign + "".join(filled)
    if len(places) != 1:  # such as 0.00E+00
        return f"{value:f}"
    number = _digits(size * 100 if "%" in tokens else size, places[0])
    return sign + "".join(number if t == places[0] else _literal(t) for t in tokens).strip()


def _digits(size: Decimal, pattern: str) -> str:
    if pattern == "General":
        return f"{size.normalize():f}"
    whole, _, decimals = pattern.partition(".")
    rounded = size.quantize(Decimal(10) ** -min(len(decimals), 10), ROUND_HALF_UP)
    left, _, right = format(rounded, ",f" if "," in whole else "f").partition(".")
    right = right.rstrip("0").ljust(decimals.count("0"), "0")
    return left.zfill(whole.count("0")) + (f".{right}" if right else "")


def _literal(token: str) -> str:
    if token.startswith("[$"):  # a currency and its locale
        return token[2:-1].partition("-")[0]
    return "" if token[0] in "[_*" else token.removeprefix("\\") if token[0] != '"' else token[1:-1]
