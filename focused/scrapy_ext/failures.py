"""Download errors in plain words."""

from scrapy import exceptions

from focused.records.outcome import Result

_KINDS: tuple[tuple[type[Exception], Result, str], ...] = (
    (exceptions.CannotResolveHostError, Result.RETRY, "unknown host"),
    (exceptions.DownloadConnectionRefusedError, Result.RETRY, "connection refused"),
    (exceptions.DownloadTimeoutError, Result.RETRY, "timed out"),
    (exceptions.DownloadCancelledError, Result.SKIPPED, "too large"),
    (exceptions.UnsupportedURLSchemeError, Result.SKIPPED, "unsupported scheme"),
)


def describe_failure(error: BaseException) -> tuple[Result, str]:
    """Whether to try again, and a reason that many failures can share."""
    for kind, result, reason in _KINDS:
        if isinstance(error, kind):
            return result, reason
    if "certificate" in str(error).lower():
        return Result.FAILED, "bad certificate"
    return Result.RETRY, "connection failed"
