"""A reason is a code with values. Logic and the store use the code; words are for the edges."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple, Self


class Message(str):
    """English text that keeps its gettext id and the values for each {}, so that it can still be translated."""

    id: str
    values: tuple[object, ...]

    def __new__(cls, id: str, *values: object) -> Self:
        message = super().__new__(cls, id.format(*values) if values else id)
        message.id, message.values = id, values
        return message


class Meaning(NamedTuple):
    wording: str
    is_ours: bool = False  # the crawler was turned away, or the fault is on its side: a visitor may well get in
    remedy: str | None = None  # what the user can do about it


_MEANINGS = {"text": Meaning("{}")}
_MESSAGE = "message"  # its first value is the wording


@dataclass(frozen=True, slots=True)
class Reason:
    code: str
    values: tuple["str | int | Reason", ...] = ()

    def __call__(self, *values: "str | int | Reason") -> "Reason":
        return Reason(self.code, values)

    def __str__(self) -> str:
        return str(self.words())

    @property
    def meaning(self) -> Meaning:
        """The feature that declared it may be gone."""
        return _MEANINGS.get(self.code) or Meaning(self.code + " {}" * len(self.values))

    @property
    def cause(self) -> "Reason":
        """The innermost reason, as the time-out in "robots.txt: timed out"."""
        return next((each.cause for each in self.values if isinstance(each, Reason)), self)

    def words(self) -> Message:
        values = [each.words() if isinstance(each, Reason) else each for each in self.values]
        return Message(str(values.pop(0)) if self.code == _MESSAGE else self.meaning.wording, *values)

    def dump(self) -> str:
        """As it is stored: ["redirected", ["http", 404]]."""
        return json.dumps(self, default=lambda reason: [reason.code, *reason.values])

    @classmethod
    def load(cls, text: str) -> "Reason":
        def build(found: Any) -> Any:
            return cls(found[0], tuple(map(build, found[1:]))) if isinstance(found, list) else found

        try:
            return build(json.loads(text)) if text.startswith('["') else TEXT(text)
        except ValueError:
            return TEXT(text)


TEXT = Reason("text")  # for words that others chose, such as a search engine's


def reason_for(text: str) -> Reason:
    """A Message can still be translated after it was stored, or sent to another process."""
    if not isinstance(text, Message):
        return TEXT(text)
    values = [reason_for(v) if isinstance(v, Message) else v if isinstance(v, int) else str(v) for v in text.values]
    return Reason(_MESSAGE, (text.id, *values))


def declare(code: str, wording: str, is_ours: bool = False, remedy: str | None = None) -> Reason:
    """Stores keep the code and programs read the wording, so neither may change. A feature's codes have its prefix."""
    _MEANINGS[code] = Meaning(wording, is_ours, remedy)
    return Reason(code)


def wordings() -> dict[str, str]:
    return {code: meaning.wording for code, meaning in _MEANINGS.items()}
