"""English and Chinese. The templates are in English, and templates/zh.toml translates them."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from fastapi import Request

LANGUAGES = ("en", "zh")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def language_of(request: Request) -> str:
    """The user's choice, or else the first of the browser's languages that we speak."""
    wishes = [request.query_params.get("lang", ""), request.cookies.get("focused-language", "")]
    wishes += request.headers.get("accept-language", "").split(",")
    return next((code for wish in wishes if (code := wish.strip()[:2].lower()) in LANGUAGES), "en")


@cache
def chinese() -> dict[str, str]:
    return tomllib.loads((files("focused.dashboard") / "templates" / "zh.toml").read_text(encoding="utf-8"))


def translate(language: str, text: str, *values: object) -> str:
    """Each {} takes a value."""
    return (chinese().get(text, text) if language == "zh" else text).format(*values)


def translate_reason(language: str, reason: str) -> str:
    """For what the crawl or an error says, which has its numbers in it already. What is unknown stays English."""
    if language == "en":
        return reason
    return _chinese_reason(reason) or "：".join(_chinese_reason(part) or part for part in reason.split(": "))


def _chinese_reason(reason: str) -> str | None:
    known = None if "{" in reason else chinese().get(_NUMBER.sub("{}", reason))
    return known and known.format(*_NUMBER.findall(reason))
