"""What the commands share."""

from typing import Annotated

from typer import Option

from focused.records.errors import FocusedError

StoreOption = Annotated[
    str | None,
    Option("--store", metavar="STORE", help="The crawl's store. By default the only one in crawls/."),
]
TopicOption = Annotated[str | None, Option("--topic", metavar="NAME", help="Only this topic of the store.")]
JsonOption = Annotated[bool, Option("--json", help="Print one JSON object a line.")]


def typed_url(text: str) -> str:
    from focused.topics.fields import web_url

    try:
        return web_url(text.strip())
    except ValueError as error:
        raise FocusedError(str(error)) from None
