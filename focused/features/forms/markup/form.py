"""A form, and the request that a browser makes of it."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import NamedTuple, Self
from urllib.parse import urlencode, urlsplit

from focused.records.urls import fingerprint, normalise

TEXT_TYPES = ("text", "search", "number", "date", "month", "url")
CHOICE_TYPES = ("select", "radio", "checkbox")
BUTTON_TYPES = ("submit", "image", "button", "reset")
_TOKEN_NAME = re.compile(r"token|[cx]srf|nonce|hash|state|validation|sess|verif|\bsid\b", re.IGNORECASE)
_TOKEN_VALUE = re.compile(r"(?=\D*\d)[\w+/=-]{16,}")


class Option(NamedTuple):
    value: str
    label: str


class Submission(NamedTuple):
    url: str
    body: str | None = None  # URL-encoded, for a POST


@dataclass(slots=True)
class Field:
    """Radio buttons or checkboxes that share a name are one field."""

    name: str
    type: str  # an input's type, or select or textarea
    label: str = ""
    values: list[str] = field(default_factory=list)  # what is sent if it is left alone
    options: list[Option] = field(default_factory=list)
    hints: str = ""  # its id, classes, placeholder and the like
    is_disabled: bool = False

    @property
    def is_token(self) -> bool:
        """Whether it is a hidden value that the site may change from visit to visit."""
        is_random = any(map(_TOKEN_VALUE.fullmatch, self.values))
        return self.type == "hidden" and (is_random or bool(_TOKEN_NAME.search(self.name)))


@dataclass(slots=True)
class Form:
    action: str | None  # None if it leads to a script or an e-mail address
    method: str
    encoding: str
    fields: list[Field]
    hints: str = ""
    text: str = ""  # what it says outside its options and links, and its heading
    has_own_action: bool = True  # False if it goes to whichever page it stands on

    def of_type(self, *types: str) -> list[Field]:
        return [each for each in self.fields if each.type in types]

    @property
    def key(self) -> int:
        """The same for the same form on every page of a site. Hidden fields vary, and so do not count."""
        parts, asked = urlsplit(normalise(self.action or "")), self.of_type(*TEXT_TYPES, *CHOICE_TYPES)
        place = parts.path if self.has_own_action else " ".join(each.label for each in asked)
        names = " ".join(sorted({each.name for each in asked}))
        return fingerprint(parts.netloc.removeprefix("www."), self.method, f"{place} {names}".encode())

    @property
    def has_tokens(self) -> bool:
        return any(each.is_token for each in self.fields)

    def take_tokens(self, fresh: "Form") -> None:
        """From the same form on a later page, whose other fields may hold the last query."""
        values = {each.name: each.values for each in fresh.of_type("hidden")}
        for each in self.fields:
            if each.is_token:
                each.values = values.get(each.name, each.values)

    def can_send(self, text: str) -> bool:
        return text.encode(self.encoding, "replace").decode(self.encoding) == text

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        values = json.loads(text)
        fields = [Field(**each | {"options": [Option(*pair) for pair in each["options"]]}) for each in values["fields"]]
        return cls(**values | {"fields": fields})

    def submit(self, filling: Mapping[str, str], button: Field | None) -> Submission:
        """Fields that the filling does not name keep their values."""
        assert self.action, "only a form with an action is submitted"
        pairs: list[tuple[str, str]] = []
        left = dict(filling)
        for each in self.fields:
            if each is button and each.type == "image":
                pairs += [(f"{each.name}.{axis}".lstrip("."), "1") for axis in "xy"]
            elif each.name in left and each.type not in BUTTON_TYPES:
                pairs.append((each.name, left.pop(each.name)))
            elif each.name and (each is button or each.type not in BUTTON_TYPES):
                pairs += [(each.name, value) for value in each.values]
        encoded = urlencode(pairs, encoding=self.encoding, errors="xmlcharrefreplace")
        if self.method == "POST":
            return Submission(self.action, encoded)
        return Submission(f"{self.action.partition('?')[0]}?{encoded}")

    @property
    def default_button(self) -> Field | None:
        """The one that Enter presses."""
        return next(iter(self.of_type("submit", "image")), None)
