"""What the commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from focused.records.errors import FocusedError

if TYPE_CHECKING:
    from focused.store import Database

StoreOption = Annotated[
    str | None,
    Option("--store", metavar="STORE", help="The crawl's store. By default the only one in crawls/."),
]
TopicOption = Annotated[str | None, Option("--topic", metavar="NAME", help="Only this topic of the store.")]
JsonOption = Annotated[bool, Option("--json", help="Print one JSON object a line.")]


def store_address(given: str | None) -> str:
    if given is not None:
        return given
    found = sorted(str(path.parent) for path in Path("crawls").glob("*/store.sqlite"))
    if len(found) != 1:
        raise FocusedError(f"give --store: crawls/ has {', '.join(found) or 'no store'}")
    return found[0]


@contextmanager
def reading(store: str | None) -> Iterator["Database"]:
    from focused.store import Store

    with Store.open(store_address(store)) as opened, opened.read() as db:
        yield db


def typed_url(text: str) -> str:
    from focused.topics.fields import web_url

    try:
        return web_url(text.strip())
    except ValueError as error:
        raise FocusedError(str(error)) from None


def one_topic(db: "Database", name: str | None) -> str:
    names = db.topics.names(name)
    if len(names) != 1:
        raise FocusedError(f"give --topic: the store has {', '.join(names) or 'none'}")
    return names[0]
