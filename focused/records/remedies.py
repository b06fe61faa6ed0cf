"""Failures that the user can put right, and how."""

UNKNOWN_ISSUER = "bad certificate: unknown issuer"
FAKE_IP = "fake IP address"
PROXY_LOGIN = "the proxy wants a login"
NO_DISK_SPACE = "no disk space for the download"

_REMEDIES = {
    UNKNOWN_ISSUER: "The server leaves out its intermediate certificate, or has a private authority. Save the issuer's"
    " certificate from a browser, and add --set FOCUSED_CERTIFICATES=issuer.pem --retry-failed",
    FAKE_IP: "Names resolve into 198.18.0.0/15, as they do behind Clash or another proxy in fake-IP mode."
    " Add --allowed-networks 198.18.0.0/15 --retry-failed",
    PROXY_LOGIN: "It answered 407. Give the user and password in http_proxy and https_proxy, as in"
    " http://user:password@proxy:3128",
}


def remedy(reason: str | None) -> str | None:
    return _REMEDIES.get((reason or "").removeprefix("robots.txt: "))
