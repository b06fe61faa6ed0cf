"""Values as people type them, and their errors as one line."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError
from pydantic.fields import FieldInfo

from focused.language.folding import fold
from focused.records.document import PageType
from focused.records.errors import FieldError
from focused.records.reason import Message
from focused.records.urls import resolve
from focused.topics.ignoring import is_selector, patterns_in

M = TypeVar("M", bound=BaseModel)

_LANGUAGE_NAMES = dict.fromkeys(["chinese", "cn", "中文", "汉语"], "zh") | dict.fromkeys(
    ["english", "英文", "英语"], "en"
)
_UNITS = {
    1: " s sec second seconds 秒", 60: "m min minute minutes 分钟", 3600: "h hour hours 小时", 86_400: "d day days 天",
    604_800: "w week weeks 周",
}  # fmt: skip
_SECONDS = {name: seconds for seconds, names in _UNITS.items() for name in names.split(" ")}
_SEPARATOR = re.compile(r"[,;，、；\n]")
_BARE_ADDRESS = re.compile(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?]|$)")
_SCHEME = r"(?:https?|ftp)://"
_URL_IN_PROSE = re.compile(
    rf"""[a-z][a-z0-9+]*://(?:
        (?! [,;|、]{_SCHEME}                      # the next URL
          | 。(?!(?!{_SCHEME})[a-z0-9])           # a full stop, unless it is typed for a host's dot
          | (?<=[\x00-\x7f])[（【、：！？]         # a note; after Chinese these may be part of a page's name
        ) [^\s<>"“”，；\u3000\xa0]
    )+""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
# A dot after a word may belong to the URL, as in /wiki/Apple_Inc.
_PUNCTUATION = re.compile(r"(?:[,;、：！？’\u200b]|(?:/|\.\w+)\.)$")
_LIMITS = {
    "greater_than": Message("it must be more than {}"),
    "greater_than_equal": Message("it must be at least {}"),
    "less_than_equal": Message("it must be at most {}"),
    "string_too_long": Message("it may have at most {} characters"),
}
_OPENED_BY = dict(zip(")]）】》」", "([（【《「", strict=True))


@dataclass(frozen=True)
class Hint:
    """In a field's annotation: how people give it."""

    metavar: str | None = None  # in the help of its flag
    needs: str | None = None  # the field without which its flag does nothing
    has_backslashes: bool = False  # as paths and patterns do
    own_keys: tuple[str, ...] = ()  # keys of its table that only look like a topic's fields


def hint_of(field: FieldInfo | None) -> Hint:
    return next((each for each in reversed(field.metadata if field else []) if isinstance(each, Hint)), Hint())


def absolute(folder: Path, place: str) -> str:
    return place if is_url(place) else str((folder / Path(place).expanduser()).resolve())


def is_url(text: str) -> bool:
    return bool(re.match(r"\s*[a-z][a-z0-9+.-]*://", text, re.IGNORECASE))


def urls_in(text: str) -> list[str]:
    """The URLs in a line of prose, without the words and the punctuation around them."""
    urls = []
    for match in _URL_IN_PROSE.finditer(text):
        url = match[0]
        while _PUNCTUATION.search(url) or url.count(url[-1]) > url.count(_OPENED_BY.get(url[-1], url[-1])):
            url = url[:-1]
        urls.append(url)
    return urls


def _from_json(value: Any) -> Any:
    """Spider arguments are strings, so a list or a table may come as JSON."""
    if isinstance(value, str) and re.match(r'\s*(\[\s*["\]]|\{)', value):
        return json.loads(value)
    return value


def _tidy(value: Any) -> Any:
    if isinstance(value, list | tuple) and all(isinstance(each, str) for each in value):
        return list(dict.fromkeys(filter(None, map(str.strip, value))))
    return value


def split_words(value: Any) -> Any:
    value = _from_json(value)
    return _tidy(_SEPARATOR.split(value) if isinstance(value, str) else value)


def split_places(value: Any) -> Any:
    """URLs and files. A comma inside a URL separates only if a URL or a file comes after it."""
    if not isinstance(value := _from_json(value), str):
        return _tidy(value)
    places: list[str] = []
    for piece in re.split(r"[，\n]|[\s,;]+(?=(?:https?|ftp)://)", value):
        first, *others = piece.split(",")
        places.append(first)
        for other in others:
            if is_url(places[-1]) and other.strip() and other[0] != " " and not Path(other[:200]).is_file():
                places[-1] += f",{other}"
            else:
                places.append(other)
    return _tidy(places)


def _one_or_many(value: Any) -> Any:
    value = _from_json(value)
    return _tidy([value] if isinstance(value, str) else value)


def _as_texts(value: Any) -> Any:
    """A year or a date may be written without quotes."""
    if isinstance(value, list):
        return [_as_texts(each) for each in value]
    return str(value) if isinstance(value, int | float | date) and not isinstance(value, bool) else value


def plain_scheme(bare: str) -> str | None:
    """For an address that was typed without one, where its port tells: 443 and 8443 are TLS, and others are not."""
    port = re.match(r"[^/?]*:(\d+)", bare)
    return port and ("https" if port[1].endswith("443") else "http")


def web_url(text: str) -> str:
    url = resolve(f"{plain_scheme(text) or 'https'}://{text}" if _BARE_ADDRESS.match(text) else text)
    if url is None:
        raise ValueError(Message("{} is not an http, https or ftp URL", repr(re.sub("[^/]*:[^/].*@", "...@", text))))
    if "@" in urlsplit(url).netloc:
        raise ValueError(Message("a URL must not hold a user name or password, since the store keeps it"))
    return url


def domain(text: str) -> str:
    """example.org, from that, *.example.org or a URL. A port stays."""
    url = resolve(text if is_url(text) else f"http://{text.lstrip('*.')}")
    if url is None:
        raise ValueError(Message("{} is not a domain", repr(text)))
    return urlsplit(url).netloc.rstrip(".")


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"{text!r} is not a regular expression: {error}") from None
    return text


def _selector(text: str) -> str:
    from selectolax.lexbor import LexborHTMLParser, SelectolaxError

    try:
        LexborHTMLParser("").css(text)
    except SelectolaxError:
        raise ValueError(f"{text!r} is not a CSS selector") from None
    return text


def _ignored(text: str) -> str:
    if is_selector(text):
        return _selector(text)
    if re.fullmatch(_pattern(patterns_in([text])[0]), ""):
        raise ValueError(f"{text!r} matches everywhere, so it would hide every short line")
    return text


def parse_duration(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    match = re.fullmatch(r"\s*(\d*\.?\d+)\s*(\w*)\s*", fold(value))
    if not match or match[2] not in _SECONDS:
        raise ValueError(Message("{} is not a length of time, such as 90, 0.5s, 30m, 2h or 7d", repr(value)))
    return float(match[1]) * _SECONDS[match[2]]


def page_type(text: str) -> str:
    if (name := fold(text).removesuffix("s")) not in get_args(PageType):
        raise ValueError(Message("{} is not a type of page: they are {}", repr(text), ", ".join(get_args(PageType))))
    return name


def language_code(text: str) -> str:
    """zh-CN is zh."""
    code = re.split("[-_]", name := fold(text))[0]
    if not re.fullmatch("[a-z]{2}", code := _LANGUAGE_NAMES.get(name, code)):
        raise ValueError(Message("{} is not a language's code of two letters, such as zh or en", repr(text)))
    return code


Words = Annotated[list[str], BeforeValidator(split_words)]
File = Annotated[str | None, Hint("FILE", has_backslashes=True)]
Places = Annotated[list[str], BeforeValidator(split_places), Hint(has_backslashes=True)]
Urls = Annotated[
    list[Annotated[str, AfterValidator(web_url)]], BeforeValidator(split_places), Hint(has_backslashes=True)
]
PageTypes = Annotated[list[Annotated[str, AfterValidator(page_type)]], BeforeValidator(split_words)]
Languages = Annotated[list[Annotated[str, AfterValidator(language_code)]], BeforeValidator(split_words)]
Domains = Annotated[list[Annotated[str, AfterValidator(domain)]], BeforeValidator(split_words)]
Patterns = Annotated[
    list[Annotated[str, AfterValidator(_pattern)]], BeforeValidator(_one_or_many), Hint("REGEX", has_backslashes=True)
]
CssSelectors = Annotated[
    list[Annotated[str, AfterValidator(_selector)]], BeforeValidator(_one_or_many), Hint("CSS", has_backslashes=True)
]
Ignored = Annotated[
    list[Annotated[str, AfterValidator(_ignored)]],
    BeforeValidator(_one_or_many),
    Hint("CSS_OR_REGEX", has_backslashes=True),
]
Queries = Annotated[list[Annotated[str, Field(max_length=1000)]], BeforeValidator(_one_or_many), Hint("QUERY")]
Duration = Annotated[float, BeforeValidator(parse_duration), Hint("SECONDS")]
Table = Annotated[dict[str, Any], BeforeValidator(_from_json), Hint("JSON")]
ValueSets = Annotated[dict[str, Annotated[Words, BeforeValidator(_as_texts)]], BeforeValidator(_from_json)]


def field_name(typed: str) -> str:
    return re.sub(r"[\s-]+", "_", typed.strip().lower())


def validate(model: type[M], values: Mapping[str, Any], where: str = "") -> M:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(part for part in first["loc"] if isinstance(part, str))
        if first["type"] == "extra_forbidden":
            close = [] if "." in name else get_close_matches(name, model.model_fields, n=1)
            problem = f"unknown field {name!r}" + (f"; did you mean {close[0]!r}?" if close else "")
        elif first["type"] == "value_error":
            problem = ": ".join(filter(None, [name, first["msg"].removeprefix("Value error, ")]))
        else:
            given = "" if first["type"] == "missing" else f", not {str(first['input'])[:60]!r}"
            problem = f"{name}: {first['msg'][0].lower()}{first['msg'][1:]}{given}"
        raise FieldError(name, in_plain_words(first), f"{where}: {problem}" if where else problem) from None


def in_plain_words(error: Mapping[str, Any]) -> str:
    """One of pydantic's errors, without its field's name, in a form that can be translated."""
    kind, values = error["type"], list(error.get("ctx", {}).values())
    if kind == "value_error":
        return values[0].args[0] if isinstance(values[0].args[0], Message) else str(values[0])
    if kind in _LIMITS:
        return Message(_LIMITS[kind], format(values[0], ",.15g"))
    if kind.startswith("int_"):
        return Message("it must be a whole number")
    if kind.startswith(("float_", "finite_")):
        return Message("it must be a number")
    return Message("fill this in") if kind in ("missing", "too_short") else Message("this value cannot be used")
