"""What a page may cost. Each limit is far above what real pages need."""

from focused.records.errors import ReasonedError
from focused.records.page import Download

# Past these a page is cut, and marked as truncated.
MAX_TAGS = 400_000
MAX_LINKS = 20_000
MAX_CHARACTERS = 2_000_000  # of a file that is no HTML
MAX_UNPACKED = 48 * 2**20  # the XML of an Office file
# Past these its markup is simplified, and its text stays whole.
MAX_NESTING = 512  # as in browsers
MAX_ATTRIBUTES = 1000
MAX_REOPENED = 200_000  # the parser opens every unclosed <b> or <font> again in each later block
# Past these it is given up.
MAX_SECONDS = 10  # of CPU
MAX_MEMORY = 2 * 2**30
MAX_UNPACKED_SHEETS = 256 * 2**20
# A second look at a page, for its forms or its pictures, holds up the crawl. So it ends here.
QUICK_TAGS = 50_000
_LIGHT_TAGS, _LIGHT_BYTES = 3000, 100_000


class Unreadable(ReasonedError):
    """The download is no page that can be read."""


def is_light(download: Download) -> bool:
    """Too small to take long, unless its tree swells."""
    return len(download.body) <= _LIGHT_BYTES and download.body.count(b"<") <= _LIGHT_TAGS
