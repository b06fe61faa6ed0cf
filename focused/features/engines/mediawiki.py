"""MediaWiki's full-text search: https://www.mediawiki.org/wiki/API:Search."""

import re
from html import unescape
from typing import Any
from urllib.parse import quote, urljoin

from focused.features.engines.wire import json_object, with_parameters
from focused.sources.engines import Ask, Download, Engine, EngineError, Hit, Results

# The wiki's own description says how its titles become URLs.
_FIXED = {"action": "query", "list": "search", "meta": "siteinfo", "srprop": "snippet", "format": "json"}
_DEFAULTS = {"srwhat": "text", "srlimit": 20, "maxlag": 5}
_PASSING_ERRORS = ("maxlag", "ratelimited", "cirrussearch-too-busy-error")
_LEAST_WAIT = 5.0
_UNESCAPED = ";:@$!*(),/~"  # as in the wiki's own links, so that a page has one URL
_TAG = re.compile(r"<[^<>]*>")


class MediaWiki(Engine):
    def ask(self, query: str, cursor: Any) -> Ask:
        onward = cursor["continue"] if cursor else {"continue": ""}
        return Ask(with_parameters(self.url, _FIXED | {"srsearch": query} | onward, _DEFAULTS))

    def read(self, answer: Download, cursor: Any) -> Results:
        found = json_object(answer, "a wiki's api.php, such as https://en.wikipedia.org/w/api.php")
        if error := found.get("error"):  # it comes with the status 200
            wait = _LEAST_WAIT if error["code"] in _PASSING_ERRORS else None
            raise EngineError(f"{error['code']}: {error.get('info', '')}", wait)
        # A continued query leaves out the description, which it has given already.
        pattern = cursor["pattern"] if cursor else self._pattern(found["query"]["general"])
        hits = [
            Hit(
                pattern.replace("$1", quote(each["title"].replace(" ", "_"), _UNESCAPED)),
                each["title"],
                unescape(_TAG.sub("", each.get("snippet", ""))),
            )
            for each in found["query"]["search"]
        ]
        return Results(hits, {"continue": found["continue"], "pattern": pattern} if "continue" in found else None)

    def _pattern(self, general: dict[str, Any]) -> str:
        """The server may have no scheme: //en.wikipedia.org."""
        return str(urljoin(self.url, general["server"] + general["articlepath"]))
