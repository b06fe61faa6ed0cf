"""Download errors as reasons."""

import socket

import aiohttp
from scrapy import exceptions

from focused.frontier.addresses import AddressRefused, FakeAddress
from focused.records import reasons
from focused.records.outcome import Result
from focused.records.reason import Reason
from focused.scrapy_ext.bodies import NoDiskSpace


class ProxyWantsLogin(Exception):
    pass


class PartialContent(Exception):
    pass


class NotAPage(Exception):
    pass


class LeaseLost(Exception):
    pass


class BrokenBody(Exception):
    """It is not the whole of what the server has."""


class BadUrl(Exception):
    """It cannot be asked for safely."""


class MalformedReply(Exception):
    """It says no more, since the reply may repeat a password."""


class FtpProxy(Exception):
    """A proxy is set for FTP, and none can be used."""


_NO_TRUSTED_ISSUER = (2, 18, 19, 20, 21)  # OpenSSL's X509_V_ERR codes
_KINDS: tuple[tuple[type[Exception], Result, Reason], ...] = (
    (FakeAddress, Result.FAILED, reasons.FAKE_IP),
    (ProxyWantsLogin, Result.RETRY, reasons.PROXY_LOGIN),
    (NoDiskSpace, Result.RETRY, reasons.NO_DISK_SPACE),
    (BrokenBody, Result.RETRY, reasons.INCOMPLETE),
    (PartialContent, Result.RETRY, reasons.INCOMPLETE),
    (aiohttp.ClientPayloadError, Result.RETRY, reasons.INCOMPLETE),
    (AddressRefused, Result.SKIPPED, reasons.PRIVATE_ADDRESS),
    (NotAPage, Result.SKIPPED, reasons.NOT_A_PAGE),
    (LeaseLost, Result.RETRY, reasons.LEASE_LOST),
    (exceptions.DownloadCancelledError, Result.SKIPPED, reasons.TOO_LARGE),
    (exceptions.NotSupported, Result.SKIPPED, reasons.UNSUPPORTED_SCHEME),
    (aiohttp.InvalidURL, Result.FAILED, reasons.BAD_URL),
    (aiohttp.ClientConnectorCertificateError, Result.FAILED, reasons.BAD_CERTIFICATE),
    (aiohttp.ClientConnectorDNSError, Result.RETRY, reasons.UNKNOWN_HOST),
    (aiohttp.ClientProxyConnectionError, Result.RETRY, reasons.NO_PROXY),
    (aiohttp.ClientHttpProxyError, Result.RETRY, reasons.PROXY_REFUSED),
    (aiohttp.ClientSSLError, Result.RETRY, reasons.TLS_FAILED),
    (aiohttp.ClientConnectorError, Result.RETRY, reasons.CONNECTION_REFUSED),
    (aiohttp.ClientResponseError, Result.FAILED, reasons.MALFORMED),
    (BadUrl, Result.FAILED, reasons.BAD_URL),
    (MalformedReply, Result.FAILED, reasons.MALFORMED),
    (FtpProxy, Result.SKIPPED, reasons.FTP_PROXY),
    (exceptions.StopDownload, Result.SKIPPED, reasons.DROPPED),
    (exceptions.CannotResolveHostError, Result.RETRY, reasons.UNKNOWN_HOST),
    (exceptions.DownloadConnectionRefusedError, Result.RETRY, reasons.CONNECTION_REFUSED),
    (exceptions.DownloadTimeoutError, Result.RETRY, reasons.TIMED_OUT),
    (exceptions.ResponseDataLossError, Result.RETRY, reasons.INCOMPLETE),
    (socket.gaierror, Result.RETRY, reasons.UNKNOWN_HOST),
    (ConnectionRefusedError, Result.RETRY, reasons.CONNECTION_REFUSED),
    (TimeoutError, Result.RETRY, reasons.TIMED_OUT),
)
_SCRAPYS: dict[Reason, type[Exception]] = {
    reasons.TIMED_OUT: exceptions.DownloadTimeoutError,
    reasons.UNKNOWN_HOST: exceptions.CannotResolveHostError,
    reasons.CONNECTION_REFUSED: exceptions.DownloadConnectionRefusedError,
    reasons.INCOMPLETE: exceptions.ResponseDataLossError,
}


def as_scrapys(error: BaseException, reason: Reason | None = None) -> BaseException:
    """The error that Scrapy's own handler would have raised, which is what an errback checks for."""
    is_ours = isinstance(error, (aiohttp.ClientError, OSError, BrokenBody))
    kind = _SCRAPYS.get(reason.cause if reason else describe_failure(error)[1])
    if (kind and isinstance(error, kind)) or not (is_ours or (kind and isinstance(error, exceptions.IgnoreRequest))):
        return error
    return (kind or exceptions.DownloadFailedError)(str(reason or error))


def describe_failure(error: BaseException) -> tuple[Result, Reason]:
    """Whether to try again, and a reason that many failures can share."""
    if isinstance(error, aiohttp.ClientHttpProxyError) and error.status == 407:
        return Result.RETRY, reasons.PROXY_LOGIN
    is_certificate = isinstance(error, aiohttp.ClientConnectorCertificateError)
    if is_certificate and getattr(error.__cause__, "verify_code", None) in _NO_TRUSTED_ISSUER:
        return Result.FAILED, reasons.UNKNOWN_ISSUER
    for kind, result, reason in _KINDS:
        if isinstance(error, kind):
            return result, reason
    return Result.RETRY, reasons.CONNECTION_FAILED


def describe_refusal(error: BaseException | None) -> tuple[Result, Reason]:
    """For an error that another middleware raised."""
    if not isinstance(error, exceptions.IgnoreRequest):
        return Result.FAILED, reasons.UNREADABLE(type(error).__name__)
    return Result.SKIPPED, reasons.DROPPED
