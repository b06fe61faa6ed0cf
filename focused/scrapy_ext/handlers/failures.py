"""Download errors in plain words."""

import socket

import aiohttp
from scrapy import exceptions

from focused.frontier.addresses import AddressRefused, FakeAddress
from focused.records import remedies
from focused.records.outcome import Result
from focused.scrapy_ext.bodies import NoDiskSpace
from focused.scrapy_ext.handlers.codings import BrokenBody
from focused.scrapy_ext.handlers.http import LeaseLost, NotAPage, PartialContent, ProxyWantsLogin


class BadUrl(Exception):
    """It cannot be asked for safely."""


class MalformedReply(Exception):
    """It says no more, since the reply may repeat a password."""


class FtpProxy(Exception):
    """A proxy is set for FTP, and none can be used."""


INCOMPLETE = "incomplete response"
_NO_TRUSTED_ISSUER = (2, 18, 19, 20, 21)  # OpenSSL's X509_V_ERR codes
_KINDS: tuple[tuple[type[Exception], Result, str], ...] = (
    (FakeAddress, Result.FAILED, remedies.FAKE_IP),
    (ProxyWantsLogin, Result.RETRY, remedies.PROXY_LOGIN),
    (NoDiskSpace, Result.RETRY, remedies.NO_DISK_SPACE),
    (BrokenBody, Result.RETRY, INCOMPLETE),
    (PartialContent, Result.RETRY, INCOMPLETE),
    (aiohttp.ClientPayloadError, Result.RETRY, INCOMPLETE),
    (AddressRefused, Result.SKIPPED, "private address"),
    (NotAPage, Result.SKIPPED, "not a web page"),
    (LeaseLost, Result.RETRY, "lease lost"),
    (exceptions.DownloadCancelledError, Result.SKIPPED, "too large"),
    (exceptions.NotSupported, Result.SKIPPED, "unsupported scheme"),
    (aiohttp.InvalidURL, Result.FAILED, "bad URL"),
    (aiohttp.ClientConnectorCertificateError, Result.FAILED, "bad certificate"),
    (aiohttp.ClientConnectorDNSError, Result.RETRY, "unknown host"),
    (aiohttp.ClientProxyConnectionError, Result.RETRY, "cannot reach the proxy"),
    (aiohttp.ClientHttpProxyError, Result.RETRY, "refused by the proxy"),
    (aiohttp.ClientSSLError, Result.RETRY, "TLS failed"),
    (aiohttp.ClientConnectorError, Result.RETRY, "connection refused"),
    (aiohttp.ClientResponseError, Result.FAILED, "malformed response"),
    (BadUrl, Result.FAILED, "bad URL"),
    (MalformedReply, Result.FAILED, "malformed response"),
    (FtpProxy, Result.SKIPPED, "FTP through a proxy"),
    (socket.gaierror, Result.RETRY, "unknown host"),
    (ConnectionRefusedError, Result.RETRY, "connection refused"),
    (TimeoutError, Result.RETRY, "timed out"),
)


def describe_failure(error: BaseException) -> tuple[Result, str]:
    """Whether to try again, and a reason that many failures can share."""
    if isinstance(error, aiohttp.ClientHttpProxyError) and error.status == 407:
        return Result.RETRY, remedies.PROXY_LOGIN
    is_certificate = isinstance(error, aiohttp.ClientConnectorCertificateError)
    if is_certificate and getattr(error.__cause__, "verify_code", None) in _NO_TRUSTED_ISSUER:
        return Result.FAILED, remedies.UNKNOWN_ISSUER
    for kind, result, reason in _KINDS:
        if isinstance(error, kind):
            return result, reason
    return Result.RETRY, "connection failed"


def describe_refusal(error: BaseException | None) -> tuple[Result, str]:
    """For an error that another middleware raised."""
    if not isinstance(error, exceptions.IgnoreRequest):
        return Result.FAILED, f"unreadable: {type(error).__name__}"
    return Result.SKIPPED, "dropped by a middleware"
