"""The engines by name, and the checks that every request and answer passes."""

import json
from functools import cache
from urllib.parse import urljoin

from focused.language.display import printable
from focused.records.errors import FocusedError
from focused.records.hits import Hit, Results
from focused.records.page import Download
from focused.records.plugins import load_plugin
from focused.records.urls import origin_of, resolve
from focused.sources.engines.base import Ask, Engine, EngineError, without_secrets

ENGINES = {
    "searxng": "focused.features.engines.searxng:SearXNG",
    "mediawiki": "focused.features.engines.mediawiki:MediaWiki",
}
_HITS_A_PAGE, _LONGEST_TEXT, _LONGEST_ERROR = 500, 500, 200


@cache
def make_engine(configured: str) -> Engine:
    """From NAME=URL. A key that is missing is noticed here, before any crawl."""
    name, _, url = configured.partition("=")
    engine = load_plugin(name, ENGINES, Engine)(url)  # type: ignore[type-abstract]
    checked_ask(engine, "test", None)
    return engine


def checked_ask(engine: Engine, query: str, cursor: object) -> Ask:
    """It may hold a key, so it must go where the user said."""
    ask = engine.ask(query, cursor)
    url = resolve(ask.url)
    if url is None or origin_of(url) != origin_of(engine.url):
        raise FocusedError(f"the engine {type(engine).__name__} may ask only {origin_of(engine.url)}")
    return Ask(url, ask.headers, ask.body)


def checked_results(engine: Engine, answer: Download, cursor: object) -> Results:
    """Distinct web URLs with short plain texts, or else EngineError."""
    try:
        if 300 <= answer.status < 400:
            target = urljoin(engine.url, answer.headers.get("location", "")).partition("?")[0]
            raise EngineError(f"it redirects to {target}; give the engine's own address")
        results, hits = engine.read(answer, cursor), {}
        for url, title, snippet in without_secrets(engine, list(results.hits[:_HITS_A_PAGE])):
            if (url := resolve(url)) and "@" not in url.split("/")[2] and url not in hits:
                hits[url] = Hit(url, _plain(title, _LONGEST_TEXT), _plain(snippet, _LONGEST_TEXT))
        return Results(list(hits.values()), json.loads(json.dumps(without_secrets(engine, results.cursor))))
    except EngineError as error:
        raise EngineError(_plain(without_secrets(engine, str(error)), _LONGEST_ERROR), error.wait) from None
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        problem = f"the answer is not what {type(engine).__name__} expects ({type(error).__name__})"
        raise EngineError(problem if answer.status == 200 else f"HTTP {answer.status}") from None


def _plain(text: str, length: int) -> str:
    """JSON can hold half a surrogate pair, which no store takes."""
    return printable(" ".join(text.split())[:length].encode(errors="replace").decode())
