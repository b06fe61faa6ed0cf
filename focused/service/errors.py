"""Refusals that a face may answer in a way of its own."""

from focused.records.errors import FieldError, FocusedError
from focused.records.reason import Message


class NotFound(FocusedError):
    pass


class Conflict(FocusedError):
    pass


class NameTaken(FieldError, Conflict):
    def __init__(self) -> None:
        super().__init__("name", Message("there is a crawl of this name already: resume it, or choose another name"))
