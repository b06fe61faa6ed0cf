from focused.records.reason import TEXT, Reason


class ReasonedError(Exception):
    """Its argument is a Reason, or else plain text."""

    @property
    def reason(self) -> Reason:
        return self.args[0] if self.args and isinstance(self.args[0], Reason) else TEXT(str(self))


class FocusedError(ReasonedError):
    """A problem that the user can mend. The message is one line that names the cause."""


class StoreUnavailable(FocusedError):
    """The database cannot be reached just now. The same transaction may work later."""


class StoreLocked(FocusedError):
    """Another process is writing to the database, and does not let go."""
