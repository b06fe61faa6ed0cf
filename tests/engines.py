"""Loopback servers that speak SearXNG's and MediaWiki's search APIs, and pages for them to find."""

import json
import re
from random import Random
from urllib.parse import parse_qsl, urlsplit

from focused.demo.server import Answer
from focused.sources.engines import Ask, Engine, Hit, Results
from tests.harness import html

BIRD_WORDS = ["nest", "plumage", "feathers", "beak", "wing", "egg", "migration", "song", "flock", "chick", "perch"]
TRAIN_WORDS = ["locomotive", "station", "railway", "timetable", "track", "carriage", "signal", "ticket", "tunnel"]


def article(title, words, *links, also=""):
    """Each has a text of its own, so that none is taken for a copy."""
    return html(title, f"{also} {' '.join(Random(title).choices(words, k=40))} {also}", *links)


def bird(title, *links):
    return article(f"Bird {title}", BIRD_WORDS, *links, also="bird")


def train(title, *links):
    return article(f"Train {title}", TRAIN_WORDS, *links)


def as_json(value, status=200, **headers):
    return Answer(json.dumps(value), status, {"Content-Type": "application/json"} | headers)


class Server:
    """Finds the pages that have all the words. `troubles` are answered first, one for each request."""

    page_size = 5

    def __init__(self, web, index=None):
        self.web, self.index, self.failures, self.requests = web, index or {}, [], []
        web.pages["/robots.txt"] = Answer(self.robots, headers={"Content-Type": "text/plain"})
        web.fallback = self._answer

    def add(self, *webs):
        for web in webs:
            self.index |= {web.url(path): page for path, page in web.pages.items() if isinstance(page, str)}
        return self

    def find(self, query):
        words = set(query.lower().split())
        return [url for url, page in self.index.items() if words <= set(re.findall(r"\w+", page.lower()))]

    def _answer(self, asked):
        parts = urlsplit(asked.path)
        if parts.path != self.path:
            return Answer("Not found", 404)
        self.requests.append(parameters := dict(parse_qsl(parts.query, keep_blank_values=True)))
        return self.failures.pop(0) if self.failures else self.search(parameters)


class SearXNGServer(Server):
    path, robots = "/search", "User-agent: *\nDisallow: /*?*q=*\n"

    @property
    def configured(self):
        return f"searxng={self.web.origin}"

    def queries(self):
        return [each["q"] for each in self.requests]

    def search(self, parameters):
        assert parameters["format"] == "json"
        start = (int(parameters["pageno"]) - 1) * self.page_size
        found = self.find(parameters["q"])[start : start + self.page_size]
        results = [{"url": url, "title": "A result", "content": None, "engine": "any"} for url in found]
        return as_json({"query": parameters["q"], "results": results, "answers": [], "unresponsive_engines": []})


class MediaWikiServer(Server):
    path, robots = "/w/api.php", "User-agent: *\nDisallow: /w/\nDisallow: /wiki/Secret\n"

    @property
    def configured(self):
        return f"mediawiki={self.web.url(self.path)}"

    def search(self, parameters):
        assert (parameters["action"], parameters["list"], parameters["format"]) == ("query", "search", "json")
        start, found = int(parameters.get("sroffset", 0)), self.find(parameters["srsearch"])
        titles = [url.partition("/wiki/")[2].replace("_", " ") for url in found[start : start + self.page_size]]
        reply = {"batchcomplete": "", "query": {"search": [{"ns": 0, "title": each} for each in titles]}}
        if "siteinfo" not in parameters.get("continue", ""):
            reply["query"]["general"] = {"server": self.web.origin.removeprefix("http:"), "articlepath": "/wiki/$1"}
        if start + self.page_size < len(found):
            reply["continue"] = {"sroffset": start + self.page_size, "continue": "-||siteinfo"}
        return as_json(reply)


class Keyed(Engine):
    """A plug-in with a key, which it sends in a header and in a POST's URL."""

    def ask(self, query, cursor):
        key = self.secret("FINDER_KEY")
        return Ask(f"{self.url}?key={key}", {"X-Key": key}, json.dumps({"q": query}).encode())

    def read(self, answer, cursor):
        return Results([Hit(each["link"], each["name"]) for each in json.loads(answer.body)])
