"""TLS with the servers that a browser can reach."""

import ssl
from pathlib import Path

from scrapy.settings import BaseSettings

from focused.records.errors import FocusedError

# OpenSSL's own list. Python's leaves out RSA key exchange, which is all that some older servers have.
_CIPHERS = "DEFAULT:@SECLEVEL=2"
_VERSIONS = {"TLSv1.0": "TLSv1", "TLSv1.1": "TLSv1_1", "TLSv1.2": "TLSv1_2", "TLSv1.3": "TLSv1_3"}
_LEGACY_SERVER_CONNECT = 0x4  # servers without RFC 5746; Python 3.12 names it


def tls_context(settings: BaseSettings) -> ssl.SSLContext:
    context = ssl.create_default_context()
    ciphers = settings["DOWNLOADER_CLIENT_TLS_CIPHERS"]
    try:
        context.set_ciphers(_CIPHERS if ciphers in (None, "DEFAULT") else ciphers)
    except ssl.SSLError:
        raise FocusedError(f"DOWNLOADER_CLIENT_TLS_CIPHERS: {ciphers!r} names no cipher") from None
    for name, limit in (
        ("DOWNLOAD_TLS_MIN_VERSION", "minimum_version"),
        ("DOWNLOAD_TLS_MAX_VERSION", "maximum_version"),
    ):
        if version := settings[name]:
            if version not in _VERSIONS:
                raise FocusedError(f"{name} is one of {', '.join(_VERSIONS)}, not {version!r}")
            setattr(context, limit, ssl.TLSVersion[_VERSIONS[version]])
    context.set_alpn_protocols(["http/1.1"])
    context.options |= _LEGACY_SERVER_CONNECT
    context.verify_flags = context.verify_flags & ~ssl.VERIFY_X509_STRICT | ssl.VERIFY_X509_PARTIAL_CHAIN
    if not settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"):
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    if certificates := settings["FOCUSED_CERTIFICATES"]:
        try:
            data = Path(certificates).expanduser().read_bytes()
            context.load_verify_locations(cadata=data.decode("ascii", "ignore") if b"-----BEGIN" in data else data)
        except (OSError, ValueError) as error:
            cause = "it holds no certificate" if isinstance(error, ssl.SSLError | ValueError) else error.strerror
            raise FocusedError(f"FOCUSED_CERTIFICATES: cannot read {certificates}: {cause}") from None
    return context
