"""Refusals that a face may answer in a way of its own."""

from focused.records.errors import FocusedError


class NotFound(FocusedError):
    pass


class Conflict(FocusedError):
    pass
