"""Telling whether a page has changed, or is a copy of another."""

from hashlib import blake2b

from focused.records.page import Download


def content_digest(download: Download) -> int:
    """Equal for two fetches of a page that has not changed."""
    return int.from_bytes(blake2b(download.body, digest_size=8).digest(), "big", signed=True)
