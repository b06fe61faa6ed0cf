"""What every search engine offers."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, quote_plus

from focused.records.errors import FocusedError
from focused.records.hits import Results
from focused.records.page import Download


@dataclass(frozen=True, slots=True)
class Ask:
    """One request: a POST if it has a body. It is made at the last moment and never stored, so it may hold a key."""

    url: str
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes = b""


class EngineError(Exception):
    """With `wait`, the trouble may pass: the engine is left alone for at least so many seconds, and asked again."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


class Engine(ABC):
    """Words a request and reads its answer. The crawl does the fetching, the waiting and the retrying."""

    def __init__(self, url: str) -> None:
        self.url = url
        self._secrets: set[str] = set()

    @abstractmethod
    def ask(self, query: str, cursor: Any) -> Ask:
        """`cursor` is None for the first page, and then what `read` gave."""

    @abstractmethod
    def read(self, answer: Download, cursor: Any) -> Results:
        """`answer` may have any status. Raise EngineError for one that is no list of results."""

    def refusal(self, answer: Download) -> str | None:
        """Why a 429 or a 5xx is final. Otherwise the crawl asks again later."""
        return None

    def secret(self, variable: str) -> str:
        """A key from the environment. If an answer repeats it, it is blanked before anything is stored or shown."""
        if not (value := os.environ.get(variable, "").strip()):
            raise FocusedError(f"the engine at {self.url} needs the environment variable {variable}")
        self._secrets |= {value, quote(value), quote(value, ""), quote_plus(value)}
        return value


def without_secrets(engine: Engine, value: Any) -> Any:
    """For text, and for JSON that holds text."""
    if isinstance(value, dict):
        return {name: without_secrets(engine, each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [without_secrets(engine, each) for each in value]
    for secret in engine._secrets if isinstance(value, str) else ():
        value = value.replace(secret, "***")
    return value
