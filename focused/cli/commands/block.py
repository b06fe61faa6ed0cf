"""`focused block`."""

import sys
from typing import Annotated

from typer import Argument, Option

from focused.cli.common import JsonOption, StoreOption
from focused.language.display import json_line, printable
from focused.records.errors import FocusedError
from focused.service.stores import reading, store_address


def block(
    domains: Annotated[
        list[str] | None,
        Argument(metavar="DOMAIN", help="Each covers its subdomains. With none, the blocks are listed."),
    ] = None,
    lift: Annotated[bool, Option("--lift", help="Lift these blocks, and queue what they kept out.")] = False,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Block domains for every topic of a store, lift blocks, or list them."""
    from focused.service.steering import block_commands, lift_commands, list_blocks, steer

    if lift and not domains:
        raise FocusedError("say which block to lift")
    if domains:
        with reading(store) as db:
            commands = lift_commands(db, domains) if lift else block_commands(domains)
        later = "" if steer(store_address(store), commands) else " The running crawl takes it from here."
        names = ", ".join(command.value for command in commands)
        print(printable(f"{'Lifted the block on' if lift else 'Blocked'} {names}.{later}"), file=sys.stderr)
    if as_json or not domains:
        with reading(store) as db:
            for value, topic in list_blocks(db):
                text = f"{value}  by the topic {topic}" if topic else value
                print(json_line({"block": value, "topic": topic}) if as_json else printable(text))
