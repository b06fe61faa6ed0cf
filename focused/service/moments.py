"""Days and ages as people type them."""

import re
import time
from datetime import datetime, timedelta, tzinfo

from focused.language.folding import fold
from focused.records.errors import FocusedError
from focused.records.reason import Message
from focused.topics.fields import parse_duration

_DAY = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?")


def parse_moment(typed: str, end_of_day: bool = False, zone: tzinfo | None = None) -> float:
    """A day or a time, local unless it names a zone, or a length of time before now."""
    text = fold(typed).strip()
    try:
        if day := _DAY.fullmatch(text):
            return (
                datetime(int(day[1]), int(day[2]), int(day[3]), tzinfo=zone) + timedelta(days=end_of_day)
            ).timestamp()
        if text.endswith(tuple("smhdw")) or (text.isdecimal() and len(text) != 8):
            return time.time() - float(parse_duration(text))
        return datetime.fromisoformat(text.upper()).timestamp()
    except (ValueError, OverflowError):
        raise FocusedError(
            Message("{} is not a date, such as 2026-01-31, or an age, such as 7d", repr(typed[:60]))
        ) from None
