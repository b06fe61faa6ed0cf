"""When a failed request is tried again, and when it is given up."""

from focused.records.entry import Entry

_MOST_IN_AN_OUTAGE = 2
_FIRST_WAIT, _LONGEST_WAIT = 2.0, 3600.0


def wait_after(failures: int) -> float:
    """Four times longer each time, so the attempts span eleven minutes."""
    return min(_FIRST_WAIT * 4.0 ** min(failures, 10), _LONGEST_WAIT)


def attempts_after(entry: Entry, is_spared: bool) -> int:
    """In an outage the fault is not the URL's, and it does not get to its last attempt."""
    return min(entry.attempts + 1, max(entry.attempts, _MOST_IN_AN_OUTAGE)) if is_spared else entry.attempts + 1
