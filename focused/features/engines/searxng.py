"""SearXNG's search API: https://docs.searxng.org/dev/search_api.html."""

import re
from typing import Any

from focused.features.engines.wire import json_object, with_parameters
from focused.sources.engines import Ask, Download, Engine, EngineError, Hit, Results

# A word that begins so would choose an engine or a language, or be sent on to another site.
_SYNTAX = re.compile(r"(?<!\S)[!:]+")
_LIMITER = (
    "HTTP 429 from SearXNG's limiter, which allows at most four API requests an hour; "
    "set server.limiter to false in its settings.yml, or add this address to pass_ip in limiter.toml"
)


class SearXNG(Engine):
    def ask(self, query: str, cursor: Any) -> Ask:
        address, _, own = self.url.partition("?")
        url = f"{address.rstrip('/').removesuffix('/search')}/search?{own}"
        return Ask(with_parameters(url, {"q": _SYNTAX.sub("", query), "format": "json", "pageno": cursor or 1}))

    def refusal(self, answer: Download) -> str | None:
        """Its limiter sends a bare 429, and counts each further try. A proxy in front would say when to come back."""
        return _LIMITER if answer.status == 429 and "retry-after" not in answer.headers else None

    def read(self, answer: Download, cursor: Any) -> Results:
        if answer.status == 403:
            raise EngineError("HTTP 403; add json to search.formats in SearXNG's settings.yml")
        found = json_object(answer, "the address of a SearXNG")
        if "error" in found:
            raise EngineError(str(found["error"]))
        hits = [
            Hit(each["url"], each.get("title") or "", each.get("content") or "")
            for each in found["results"]
            if each.get("url")
        ]
        # Some of its engines are nearly always down, so an empty later page is taken for the end.
        if not hits and cursor is None and (silent := found.get("unresponsive_engines")):
            causes = ", ".join(f"{name} ({cause})" for name, cause, *_ in silent)
            raise EngineError(f"no results, and no answer from {causes}")
        # The answer does not say whether there is another page.
        return Results(hits, (cursor or 1) + 1 if hits else None)
