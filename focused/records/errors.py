class FocusedError(Exception):
    """A problem that the user can mend. The message is one line that names the cause."""


class StoreUnavailable(FocusedError):
    """The database cannot be reached just now. The same transaction may work later."""


class StoreLocked(FocusedError):
    """Another process is writing to the database, and does not let go."""
