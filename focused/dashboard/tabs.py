"""What a feature adds to the dashboard."""

from collections.abc import Callable
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import NamedTuple

from fastapi import APIRouter

from focused.records.feature import features
from focused.topics.topic import Topic


class Tab(NamedTuple):
    path: str  # below a crawl's
    title: str
    is_for: Callable[[Topic], bool]
    pages: APIRouter
    api: APIRouter
    spider: tuple[str, str] | None = None  # a kind of crawl for the form of a new one: its spider's name, and a label


def find_file(folder: str, name: str) -> Traversable | None:
    """In the dashboard's own folder of this name, or in a feature's."""
    places = (files(package) / folder for package in ("focused.dashboard", *(each.package for each in features())))
    return next((file for place in places if place.is_dir() for file in place.iterdir() if file.name == name), None)
