"""Where messages go. Their URLs hold secrets, so none is stored, logged or repeated in an error."""

import logging
import re
from collections.abc import Iterable
from hashlib import scrypt

from focused.records.errors import FocusedError
from focused.watch.digest import Digest

CURSORS = "notify "
_LARGEST_MESSAGE = 16_000  # bytes
_BETWEEN_URLS = re.compile(r"[\s,;，；]+(?=[a-z][a-z0-9]*://)", re.IGNORECASE)


class Receiver:
    def __init__(self, url: str, number: int) -> None:
        from apprise import Apprise

        for name in ("apprise", "urllib3.connectionpool"):  # they quote URLs
            logging.getLogger(name).disabled = True
        self._url, self._apprise = url, Apprise()
        if not self._apprise.add(url):
            scheme = found[0] if (found := re.match(r"[a-z0-9]{1,12}://", url)) else ""
            hint = (
                "write a webhook as json://HOST/PATH or jsons://" if scheme.startswith("http") else "see appriseit.com"
            )
            raise FocusedError(f"address {number} to notify, {scheme}…, is not a whole Apprise URL: {hint}")
        service = self._apprise[0]
        self.name = f"{service.service_name} (address {number})"
        self.size = min(service.body_maxlen or _LARGEST_MESSAGE, _LARGEST_MESSAGE)

    def cursor(self, store_id: str) -> str:
        """Slow to work out, so that the store is no help in guessing a password."""
        return CURSORS + scrypt(self._url.encode(), salt=store_id.encode(), n=2**14, r=8, p=1, dklen=16).hex()

    def send(self, digest: Digest) -> bool:
        return bool(self._apprise.notify(digest.body, digest.title, body_format="text", interpret_escapes=False))


def receivers(given: Iterable[str]) -> list[Receiver]:
    urls = dict.fromkeys(url for each in given for url in _BETWEEN_URLS.split(each.strip()) if url)
    return [Receiver(url, number) for number, url in enumerate(urls, 1)]
