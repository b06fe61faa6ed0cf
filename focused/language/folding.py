"""One spelling for what readers take as the same."""

import re
import unicodedata
from functools import cache

from opencc import OpenCC

HAN = "\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0002ffff"
HAS_HAN = re.compile(f"[{HAN}]")


def fold(text: str) -> str:
    """Lower case, ordinary widths and simplified characters."""
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKC", text).lower()
    return str(_to_simplified().convert(text)) if HAS_HAN.search(text) else text


@cache
def _to_simplified() -> OpenCC:
    return OpenCC("t2s")
