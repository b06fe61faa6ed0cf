"""TLS with the servers that a browser can reach."""

import ssl
from pathlib import Path

from scrapy.settings import BaseSettings

from focused.records.errors import FocusedError

# OpenSSL's own list. Python's leaves out RSA key exchange, which is all that some older servers have.
_CIPHERS = "DEFAULT:@SECLEVEL=2"
_LEGACY_SERVER_CONNECT = 0x4  # servers without RFC 5746; Python 3.12 names it


def tls_context(settings: BaseSettings) -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.set_ciphers(_CIPHERS)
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
