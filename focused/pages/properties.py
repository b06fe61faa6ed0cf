"""What a PDF or an Office file says about itself."""

import re
from datetime import date

# What the program that made the file put there, when the writer gave no title.
_NO_TITLE = re.compile(
    r"^(?:microsoft \w+ - |untitled|[无無][标標][题題]|未命名|powerpoint |word document$"
    r"|(?:slide|幻灯片) \d|document\d*$|\W*$)|\.[a-z]{3,4}$",
    re.IGNORECASE,
)


def real_title(title: str) -> str:
    return "" if _NO_TITLE.search(title) else title


def iso_day(day: str) -> str | None:
    try:
        return date.fromisoformat(day).isoformat()
    except ValueError:
        return None
