from focused.records.reason import Message, Reason, reason_for


class ReasonedError(Exception):
    """Its argument is a Reason, a Message or plain text."""

    @property
    def reason(self) -> Reason:
        return self.args[0] if self.args and isinstance(self.args[0], Reason) else reason_for(self.words())

    def words(self) -> str:
        """As `str` gives them, in a form that can be translated."""
        said = self.args[0] if self.args else None
        return said if isinstance(said, Message) else said.words() if isinstance(said, Reason) else str(self)


class FocusedError(ReasonedError):
    """A problem that the user can mend. The message is one line that names the cause."""


class FieldError(FocusedError):
    """A mistake in one field. A form shows `problem` beside it; the message also names the field."""

    def __init__(self, field: str, problem: str, message: str | None = None) -> None:
        super().__init__(message or problem)
        self.field, self.problem = field, problem


class StoreUnavailable(FocusedError):
    """The database cannot be reached just now. The same transaction may work later."""


class StoreLocked(FocusedError):
    """Another process is writing to the database, and does not let go."""
