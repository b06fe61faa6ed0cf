"""A page's references as absolute URLs."""

from functools import lru_cache

from focused.records.document import NOWHERE
from focused.records.urls import SCHEMES, origin_of, resolve

_FROM_ROOT = ("/", "http://", "https://")
_resolve = lru_cache(maxsize=1 << 14)(resolve)


class Addresses:
    def __init__(self, url: str, base: str, encoding: str) -> None:
        self.own = url.partition("#")[0]
        self._base, self._encoding = base if base.startswith(SCHEMES) else NOWHERE, encoding
        self._root = origin_of(self._base)

    def absolute(self, reference: str) -> str | None:
        """With its fragment. None if it is malformed, or of a scheme such as `javascript:`."""
        path, mark, fragment = reference.partition("#")
        if not path:
            return self.own + mark + fragment
        # Menus repeat from page to page, and a reference from the root means the same on all of them.
        url = _resolve(path, self._root if path.startswith(_FROM_ROOT) else self._base, self._encoding)
        return url + mark + fragment if url and fragment else url
