"""Running a spider from a command."""

from typing import Annotated, Any

from typer import Argument, Exit, Option

from focused.records.errors import FocusedError

Settings = Annotated[list[str] | None, Option("--set", "-s", metavar="NAME=VALUE", help="A Scrapy setting.")]


Notify = Annotated[
    list[str] | None,
    Option(metavar="URL", help="Send a digest to this Apprise URL. By default those in FOCUSED_NOTIFY."),
]
TopicFiles = Annotated[list[str] | None, Argument(metavar="TOPIC", help="Topic files, or the names of ready topics.")]
Spider = Annotated[
    str | None,
    Option(metavar="NAME", help="The spider: a name or a dotted path. By default the store's own, or topic."),
]


def run(
    spider: str | None, arguments: dict[str, Any], settings: list[str] | None, notify: list[str] | None = None
) -> None:
    from focused.scrapy_ext.running import new_process, run_spider
    from focused.service.runs import spider_for

    process = new_process(overrides(settings) | ({"FOCUSED_NOTIFY": " ".join(notify)} if notify else {}))
    raise Exit(run_spider(process, spider or spider_for(arguments), arguments))


def overrides(settings: list[str] | None) -> dict[str, str]:
    for setting in settings or ():
        if "=" not in setting:
            raise FocusedError(f"--set takes NAME=VALUE, not {setting!r}")
    return dict(setting.split("=", 1) for setting in settings or ())
