"""Years and days as metadata fields write them."""

import datetime
import re

_YEAR = re.compile(r"(?<!\d)(?:19\d\d|20[0-4]\d)(?!\d)")
_DAY = re.compile(r"(?<!\d)(\d{4})-(\d\d?)-(\d\d?)(?!\d)")


def year_and_day(text: str) -> tuple[int | None, str | None]:
    """The day, in ISO form, only where it is written year first and exists."""
    year, day = _YEAR.search(text), _DAY.search(text)
    if not year:
        return None, None
    try:
        return int(year[0]), datetime.date(*map(int, day.groups())).isoformat() if day else None
    except ValueError:
        return int(year[0]), None
