"""The core's reasons. A feature declares its own."""

from focused.records.reason import Message, Reason, declare

# Why a request failed
HTTP = declare("http", "HTTP {:d}")
NOT_KNOWN = declare("not_known", "not known")
ROBOTS_HELD_BACK = declare("robots_held_back", "robots.txt: {}")
UNKNOWN_HOST = declare("unknown_host", "unknown host")
CONNECTION_REFUSED = declare("connection_refused", "connection refused")
CONNECTION_FAILED = declare("connection_failed", "connection failed")
TIMED_OUT = declare("timed_out", "timed out")
TLS_FAILED = declare("tls_failed", "TLS failed")
BAD_CERTIFICATE = declare("bad_certificate", "bad certificate")
INCOMPLETE = declare("incomplete", "incomplete response")
MALFORMED = declare("malformed", "malformed response")
BAD_URL = declare("bad_url", "bad URL")
BAD_REDIRECT = declare("bad_redirect", "redirected to a bad URL")
TOO_MANY_REDIRECTS = declare("too_many_redirects", "too many redirects")
LEASE_LOST = declare("lease_lost", "lease lost")
NO_PROXY = declare("no_proxy", "cannot reach the proxy", is_ours=True)
PROXY_REFUSED = declare("proxy_refused", "refused by the proxy", is_ours=True)
FTP_PROXY = declare("ftp_proxy", "FTP through a proxy", is_ours=True)
UNREADABLE = declare("unreadable", "unreadable: {}", is_ours=True)
NO_DISK_SPACE = declare("no_disk_space", "no disk space for the download", is_ours=True)
UNKNOWN_ISSUER = declare(
    "unknown_issuer",
    "bad certificate: unknown issuer",
    is_ours=True,
    remedy=Message(
        "The server leaves out its intermediate certificate, or has a private authority. Save the issuer's"
        " certificate from a browser, and add --set FOCUSED_CERTIFICATES=issuer.pem --retry-failed"
    ),
)
FAKE_IP = declare(
    "fake_ip",
    "fake IP address",
    is_ours=True,
    remedy=Message(
        "Names resolve into 198.18.0.0/15, as they do behind Clash or another proxy in fake-IP mode."
        " Add --allowed-networks 198.18.0.0/15 --retry-failed"
    ),
)
PROXY_LOGIN = declare(
    "proxy_login",
    "the proxy wants a login",
    is_ours=True,
    remedy=Message(
        "It answered 407. Give the user and password in http_proxy and https_proxy, as in"
        " http://user:password@proxy:3128"
    ),
)
NO_CREDENTIALS = declare("no_credentials", "the spider has not given its credentials again")
MISSING = declare("missing", "not in the store")

# Why a link or a request was left out
BLOCKED_DOMAIN = declare("blocked_domain", "blocked domain")
BLOCKED_URL = declare("blocked_url", "blocked URL")
TOO_DEEP = declare("too_deep", "too deep")
OUTSIDE_DOMAINS = declare("outside_domains", "outside the allowed domains")
OUTSIDE_URLS = declare("outside_urls", "outside the allowed URLs")
REDIRECTED = declare("redirected", "redirected: {}")
URL_TOO_LONG = declare("url_too_long", "URL too long")
FORBIDDEN_BY_ROBOTS = declare("forbidden_by_robots", "forbidden by robots.txt")
PRIVATE_ADDRESS = declare("private_address", "private address")
UNSUPPORTED_SCHEME = declare("unsupported_scheme", "unsupported scheme")
NOFOLLOW = declare("nofollow", "nofollow")
DROPPED = declare("dropped", "dropped by a middleware")
OTHER_LANGUAGE = declare("other_language", "a translation into another language")
NOTHING_NEW = declare("nothing_new", "trap: nothing new")
REPEATING_PATH = declare("repeating_path", "trap: repeating path")
MANY_PARAMETERS = declare("many_parameters", "trap: too many parameters")
OTHER_SESSION = declare("other_session", "trap: another session id")
FAR_SITEMAP = declare("far_sitemap", "a sitemap on another host, or nested too deep")
TOO_LONG = declare("too_long", "past the first 50,000 of a sitemap or feed")
CUT_SHORT = declare("cut_short", "where a sitemap or feed breaks off")

# Why an answer is no page
NOT_A_PAGE = declare("not_a_page", "not a web page")
NOT_A_LISTING = declare("not_a_listing", "not a sitemap or feed")
SOFT_404 = declare("soft_404", "soft 404")
TOO_LARGE = declare("too_large", "too large")
TOO_COSTLY = declare("too_costly", "too costly to read")
SCANNED_PDF = declare("scanned_pdf", "PDF without text, such as a scan")
DAMAGED_PDF = declare("damaged_pdf", "damaged PDF")
ENCRYPTED_PDF = declare("encrypted_pdf", "encrypted PDF")
NO_OFFICE_TEXT = declare("no_office_text", "Office file without text")
DAMAGED_OFFICE = declare("damaged_office", "damaged Office file")
ENCRYPTED_OFFICE = declare("encrypted_office", "encrypted Office file")

# Why a crawl stopped
PAGES_FETCHED = declare("pages_fetched", "it fetched the {:d} pages asked for")
RELEVANT_FOUND = declare("relevant_found", "it found the {:d} relevant pages asked for")
TIME_UP = declare("time_up", "its {} seconds are up")
STORE_FULL = declare("store_full", "the store has reached {}; `focused prune` frees space")
RAN_DRY = declare("ran_dry", "fewer than {:d} of the last {:d} pages were relevant")
LITTLE_LEFT = declare("little_left", "little of the topic seems to be left, and the last {:d} pages were not relevant")
HOSTS_DOWN = declare(
    "hosts_down", "the links that are left are on hosts that are down or ask for a long wait, such as {}"
)
ONLY_RETRIES = declare("only_retries", "only retries are left, and they are not due yet")
ALL_REVISITED = declare("all_revisited", "every page that was due is revisited")
NO_LINK_LEFT = declare("no_link_left", "no link is left to follow")
INTERRUPTED = declare("interrupted", "it was interrupted")
CLOSED_BY_SCRAPY = declare("closed_by_scrapy", "of {}")
REPLAY_OVER = declare("replay_over", "the replay is over")
NO_PAGE = declare("no_page", "no page was fetched: {}")
NO_SEED = declare("no_seed", "no seed could be fetched: {}: {}")
NO_SEED_REMEDY = declare("no_seed_remedy", "no seed could be fetched: {}: {}. {}")
NO_SEED_PRIVATE = declare("no_seed_private", "no seed could be fetched: {}: {}; --allowed-networks opens one")

# What a server sent in the place of a page
EMPTY_ANSWER = declare("empty_answer", "an empty answer")
CAPTCHA = declare("captcha", "a captcha")
ERROR_MESSAGE = declare("error_message", "an error message")
MAINTENANCE = declare("maintenance", "a maintenance notice")
RATE_LIMIT = declare("rate_limit", "a rate limit")
LOGIN_WALL = declare("login_wall", "a login page", is_ours=True)
PARKED = declare("parked", "a parked domain")
ODD_ANSWER = declare("odd_answer", "an answer unlike the page")
DETOUR = declare("detour", "a temporary redirect")


def status_of(reason: Reason | None) -> int:
    """The HTTP status that is the reason, or else 0."""
    return int(str(reason.values[0])) if reason and reason.code == HTTP.code else 0


NOT_FOUND = (HTTP(404), HTTP(410), SOFT_404)
