"""Which images, audio and video a topic keeps."""

from typing import Annotated

from pydantic import AfterValidator, ByteSize

from focused.records.entry import MEDIA
from focused.topics.fields import Words

_LARGEST = 256 * 2**20  # a file is held in memory, and in one row of the store


def _kinds(words: list[str]) -> list[str]:
    named = {word.lower().removesuffix("s") for word in " ".join(words).split()}
    if unknown := named - {*MEDIA, "all", "none"}:
        raise ValueError(f"{min(unknown)!r} is not one of {', '.join(MEDIA)}, all and none")
    return [kind.value for kind in MEDIA if named & {kind, "all"}]


def _size(size: ByteSize) -> ByteSize:
    if not 0 < size <= _LARGEST:
        raise ValueError(f"it must be between 1 byte and {_LARGEST >> 20}MiB")
    return size


MediaKinds = Annotated[Words, AfterValidator(_kinds)]
MediaSize = Annotated[ByteSize, AfterValidator(_size)]
