"""Flags made from the model that validates them, so that help, errors and spider arguments agree."""

from collections.abc import Callable, Iterable
from inspect import Parameter, signature
from typing import Annotated, Any, TypeVar, get_origin

from pydantic import BaseModel
from typer import Option

from focused.topics.fields import Places, validate
from focused.topics.lists import with_seed_lists
from focused.topics.options import Options
from focused.topics.plan import Arguments
from focused.topics.topic import Topic

F = TypeVar("F", bound=Callable[..., None])

FIELDS = Options.model_fields | Topic.model_fields
del FIELDS["near_concepts"]
# The others take a number or a list.
_VALUES = {
    "STORE": "store",
    "NAME": "name classifier strategy semantic_model",
    "FILE": "ontology dictionary model",
    "TIME": "max_time",
    "SECONDS": "delay lease",
    "SIZE": "max_store_size max_media_size",
    "REGEX": "allowed_urls blocked_urls render_urls",
    "JSON": "strategy_options form_values logins",
}
_METAVARS = {name: metavar for metavar, names in _VALUES.items() for name in names.split()}


class _Places(BaseModel):
    seeds: Places


def with_flags(names: Iterable[str]) -> Callable[[F], F]:
    """Give a command's **arguments a flag for each of these fields."""

    def decorate(command: F) -> F:
        own = [each for each in signature(command).parameters.values() if each.kind is not Parameter.VAR_KEYWORD]
        flags = [Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=_flag(name)) for name in names]
        command.__signature__ = signature(command).replace(parameters=own + flags)  # type: ignore[attr-defined]
        command.__annotations__ |= {flag.name: flag.annotation for flag in flags}
        return command

    return decorate


def _flag(name: str) -> Any:
    field, flag = FIELDS[name], f"--{name.replace('_', '-')}"
    if field.annotation is bool:
        flag += f"/--no-{flag[2:]}" if name in Topic.model_fields else ""  # the store remembers a topic's
        return Annotated[bool | None, Option(flag, help=field.description)]
    if get_origin(field.annotation) in (list, dict):
        return Annotated[list[str] | None, Option(flag, metavar=_METAVARS.get(name, "LIST"), help=field.description)]
    default = f" [default: {field.default}]" if field.default not in (None, "", {}) else ""
    metavar = _METAVARS.get(name, "N")
    return Annotated[str | None, Option(flag, metavar=metavar, help=f"{field.description}{default}")]


def as_arguments(flags: dict[str, Any]) -> dict[str, Any]:
    """The flag of a list or a table may be repeated, and each may hold what a spider argument would."""
    given = {name: value for name, value in flags.items() if value not in (None, [])}
    for name, value in given.items():
        if name == "seeds":  # some may be files, which the plan reads
            given[name] = [each for part in value for each in validate(_Places, {name: part}).seeds]
        elif isinstance(value, list):
            parts = [
                getattr(validate(Arguments, with_seed_lists({name: each})), name) for each in value if each.strip()
            ]
            if get_origin(FIELDS[name].annotation) is dict:
                given[name] = {key: each for part in parts for key, each in part.items()}
            else:
                given[name] = [each for part in parts for each in part]
    return given
