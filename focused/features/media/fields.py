"""Which images, audio and video a topic keeps."""

from typing import Annotated

from pydantic import AfterValidator, ByteSize, Field

from focused.features.media import MediaKind
from focused.topics.extension import FeatureFields
from focused.topics.fields import Hint, Words

_LARGEST = 256 * 2**20  # a file is held in memory, and in one row of the store


def _kinds(words: list[str]) -> list[str]:
    named = {word.lower().removesuffix("s") for word in " ".join(words).split()}
    if unknown := named - {*MediaKind, "all", "none"}:
        raise ValueError(f"{min(unknown)!r} is not one of {', '.join(MediaKind)}, all and none")
    return [kind.value for kind in MediaKind if named & {kind, "all"}]


def _size(size: ByteSize) -> ByteSize:
    if not 0 < size <= _LARGEST:
        raise ValueError(f"it must be between 1 byte and {_LARGEST >> 20}MiB")
    return size


MediaKinds = Annotated[Words, AfterValidator(_kinds)]
MediaSize = Annotated[ByteSize, AfterValidator(_size), Hint("SIZE", needs="media")]


class MediaFields(FeatureFields):
    media: MediaKinds = Field(
        [], description="Keep these files of relevant pages: image, audio, video; or all, or none."
    )
    max_media_size: MediaSize = Field(
        "20MiB", validate_default=True, description="The largest such file to keep, up to 256MiB."
    )
