"""The spiders. One for a site of your own extends FocusedSpider, or a base class that a feature adds here."""

from typing import Any

from focused.records.feature import features
from focused.spiders.base import FocusedSpider
from focused.spiders.rules import css, regex, xpath

__all__ = ["FocusedSpider", "css", "regex", "xpath"]
__all__ += [name for feature in features() for name in feature.spider_classes]


def __getattr__(name: str) -> Any:
    for feature in features():
        if name in feature.spider_classes:
            return feature.load(feature.spider_classes[name])
    raise AttributeError(name)
