"""A topic's search engines as people type them. Each becomes NAME=URL."""

import json
import re
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from focused.topics.extension import FeatureFields
from focused.topics.fields import web_url

_NAME_AND_URL = re.compile(r"([\w.]+(?::[A-Za-z_]\w*)?)\s*(?:[=＝]|\s|:(?=\s|https?://))\s*(\S+)", re.IGNORECASE)
# A comma may be part of a URL: ?categories=general,news.
_BETWEEN = re.compile(r"\s*[，；\n]\s*|[,;]\s+|[,;]$|[\s,;]+(?=[\w.:]+\s*=\s*(?:https?://|localhost))", re.IGNORECASE)
_LOCAL = re.compile(r"(?:localhost|127\.0\.0\.1)(?::\d+)?(?:[/?]|$)", re.IGNORECASE)
_SECRET = re.compile(r"(?:.*[_-]|api|access)?(?:key|token|secret|password)s?", re.IGNORECASE)


def _split(value: Any) -> Any:
    if isinstance(value, str):
        value = json.loads(value) if value.lstrip().startswith(("[", "{")) else _BETWEEN.split(value)
    if isinstance(value, dict):  # a table of names, each with a URL or several
        value = [f"{name}={url}" for name, urls in value.items() for url in (urls if type(urls) is list else [urls])]
    return [each for each in value if str(each).strip()] if isinstance(value, list | tuple) else value


def _engine(text: str) -> str:
    if not (match := _NAME_AND_URL.fullmatch(text.strip())):
        raise ValueError(f"write {text.partition('?')[0]!r} as NAME=URL, such as searxng=http://localhost:8888")
    name, url = match[1], web_url(f"http://{match[2]}" if _LOCAL.match(match[2]) else match[2])
    if not url.startswith("http"):
        raise ValueError("an engine needs an http or https URL")
    if any(_SECRET.fullmatch(parameter) for parameter, _ in parse_qsl(urlsplit(url).query)):
        raise ValueError("an engine's URL must not hold a key, since the store keeps it")
    return f"{name if '.' in name or ':' in name else name.lower()}={url}"


Engines = Annotated[
    list[Annotated[str, AfterValidator(_engine)]],
    BeforeValidator(_split),
    AfterValidator(lambda engines: list(dict.fromkeys(engines))),
]


class EngineFields(FeatureFields):
    engines: Engines = Field([], description="Search engines to ask, each as searxng=URL or mediawiki=URL.")

    def check(self) -> None:
        from focused.features.engines.registry import make_engine

        for engine in self.engines:
            make_engine(engine)

    def starting_points(self) -> list[str]:
        return [engine.partition("=")[2] for engine in self.engines]


class EngineOptions(BaseModel):
    max_engine_requests: int = Field(
        100, ge=0, description="The most requests to each search engine for a topic in this run."
    )
