"""English and Chinese, by gettext. tools/translations.py keeps the catalogues up to date."""

from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files

from fastapi import Request

from focused.records.feature import features
from focused.records.reason import Message

LANGUAGES = ("en", "zh")


def language_of(request: Request) -> str:
    """The user's choice, or else the first of the browser's languages that we speak."""
    wishes = [request.query_params.get("lang", ""), request.cookies.get("focused-language", "")]
    wishes += request.headers.get("accept-language", "").split(",")
    return next((code for wish in wishes if (code := wish.strip()[:2].lower()) in LANGUAGES), "en")


@cache
def _catalogue(language: str) -> NullTranslations:
    catalogue = NullTranslations()
    for package in ("focused.dashboard", *(each.package for each in features())):
        if (file := files(package) / "locale" / f"{language}.mo").is_file():
            with file.open("rb") as stream:  # in an egg it has no path
                catalogue.add_fallback(GNUTranslations(stream))
    return catalogue


def translate(language: str, text: str, *values: object) -> str:
    """Each {} takes a value, and a Message brings its own. What is unknown stays English."""
    if isinstance(text, Message):
        values = tuple(translate(language, each) if isinstance(each, Message) else each for each in text.values)
        text = text.id
    text = text and _catalogue(language).gettext(text)
    return text.format(*values) if values else text
