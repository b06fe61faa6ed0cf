"""The contract between the core and a feature. docs/architecture.md shows how to add one."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from importlib import import_module
from pkgutil import resolve_name
from typing import Any

from focused.records.errors import FocusedError


class Reach(Enum):
    """Which of a topic's limits hold for a request."""

    GIVEN = auto()  # none at admission: the user gave it, or it was fetched before
    BLOCKS = auto()
    DOMAINS = auto()  # the blocks and the allowed domains
    SCOPE = auto()  # those, the allowed URLs and the depth


@dataclass(frozen=True)
class RequestKind:
    """How the core treats the requests of one kind."""

    is_page: bool = True  # the answer is read, judged, stored and revisited
    costs_budget: bool = True
    reach: Reach = Reach.SCOPE
    is_managed: bool = False  # its feature words it, and alone decides whether it is queued again
    is_named_by_user: bool = False  # it goes to a service that the user chose, so robots.txt does not forbid it
    outlives_redirect: bool = False  # the target has the same kind. Otherwise it is a page
    key_space: str = "GET"  # requests for one URL in different spaces are different requests
    builder: str | None = None  # the full path of a function (fetch, errback) that makes Scrapy's request


@dataclass(frozen=True)
class Feature:
    """All that a feature adds. A part is "module:name" within its package, and is imported when first needed."""

    package: str
    fields: str | None = (
        None  # a topics.extension.FeatureFields, which joins the topic's. Its module must not import Topic
    )
    options: str | None = None  # a pydantic model, which joins a run's options
    kinds: Mapping[str, RequestKind] = field(default_factory=dict)
    reasons: str | None = None  # a module that declares them with records.reason.declare
    preflight: str | None = None  # a function (topics, Scrapy's settings) that refuses a crawl before it has a store
    page_hook: str | None = None  # a pages.hooks.PageHook
    crawl_hook: str | None = None  # a crawl.hooks.CrawlHook
    settings: Mapping[str, Any] = field(default_factory=dict)  # added to Scrapy's lists and dictionaries
    spider_classes: Mapping[str, str] = field(default_factory=dict)  # for users to import from focused.spiders
    tables: str | None = None  # a module that adds tables to store.schema.metadata
    upgrade: str | None = None  # a function (connection) that brings its rows from format 1 to format 2
    prune: str | None = None  # a function (db) that frees space, and returns how many files it dropped
    report: str | None = None  # a service.reports.Report: its share of status, inspect and export
    command: str | None = None  # a function, which becomes `focused NAME`
    tab: str | None = None  # a dashboard.tabs.Tab. Its files are in the package's templates/ and static/

    def load(self, part: str) -> Any:
        return resolve_name(f"{self.package}.{part}")


@cache
def features() -> Sequence[Feature]:
    """The built-in ones, and those whose packages the variable FOCUSED_FEATURES names. Each package has FEATURE."""
    built_in = [f"focused.features.{name}" for name in import_module("focused.features").BUILT_IN]
    try:
        names = [*built_in, *os.environ.get("FOCUSED_FEATURES", "").replace(",", " ").split()]
        return [import_module(name).FEATURE for name in dict.fromkeys(names)]
    except (ImportError, AttributeError) as error:
        raise FocusedError(f"FOCUSED_FEATURES: {error}") from error


@cache
def parts(name: str) -> Sequence[Any]:
    """This part of every feature that has it."""
    return [feature.load(part) for feature in features() if (part := getattr(feature, name))]
