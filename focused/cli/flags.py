"""Flags made from the model that validates them, so that help, errors and spider arguments agree."""

from collections.abc import Callable, Iterable
from inspect import Parameter, signature
from typing import Annotated, Any, TypeVar, get_origin

from pydantic import BaseModel
from typer import Option

from focused.service.reports import ExportFlag, InspectFlag
from focused.topics.added import AddedFields, AddedOptions
from focused.topics.fields import Places, hint_of, validate
from focused.topics.lists import with_seed_lists
from focused.topics.options import Options
from focused.topics.plan import Arguments
from focused.topics.topic import Topic

F = TypeVar("F", bound=Callable[..., None])

_ALL = Options.model_fields | Topic.model_fields
_ADDED = AddedOptions.model_fields | AddedFields.model_fields
FIELDS = {name: _ALL[name] for name in sorted(_ALL, key=_ADDED.__contains__) if name != "near_concepts"}
CRAWL_FLAGS = [name for name in FIELDS if name not in ("refresh", "watch", "project")]


class _Places(BaseModel):
    seeds: Places


def with_flags(names: Iterable[str]) -> Callable[[F], F]:
    """Give a command's **arguments a flag for each of these fields."""
    return _with_parameters({name: _flag(name) for name in names})


def with_switches(switches: Iterable[ExportFlag | InspectFlag | None]) -> Callable[[F], F]:
    return _with_parameters(
        {each.name: Annotated[bool | None, Option(f"--{each.name}", help=each.help)] for each in switches if each}
    )


def _with_parameters(annotations: dict[str, Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        own = [each for each in signature(command).parameters.values() if each.kind is not Parameter.VAR_KEYWORD]
        flags = [
            Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=each) for name, each in annotations.items()
        ]
        command.__signature__ = signature(command).replace(parameters=own + flags)  # type: ignore[attr-defined]
        command.__annotations__ |= annotations
        return command

    return decorate


def _flag(name: str) -> Any:
    field, flag = FIELDS[name], f"--{name.replace('_', '-')}"
    if field.annotation is bool:
        flag += f"/--no-{flag[2:]}" if name in Topic.model_fields else ""  # the store remembers a topic's
        return Annotated[bool | None, Option(flag, help=field.description)]
    if get_origin(field.annotation) in (list, dict):
        return Annotated[
            list[str] | None, Option(flag, metavar=hint_of(field).metavar or "LIST", help=field.description)
        ]
    default = f" [default: {field.default}]" if field.default not in (None, "", {}) else ""
    metavar = hint_of(field).metavar or "N"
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
