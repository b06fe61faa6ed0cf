"""Crawled text on a terminal."""

import io
import json
import re
import sys

# Control codes start escape sequences, and direction overrides can make one text read as another.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _UNSAFE.sub("\ufffd", text)


def json_line(row: object) -> str:
    """json.dumps escapes only the lower control codes."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(row, ensure_ascii=False, default=str))


def print_utf8() -> None:
    """Files and pipes get UTF-8 whatever the locale says. A terminal keeps the encoding that it can show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
