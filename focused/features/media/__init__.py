"""Keeping the images, audio and video of relevant pages."""

from enum import StrEnum

from focused.records.feature import Feature, Reach, RequestKind


class MediaKind(StrEnum):
    IMAGE = "image"
    AUDIO = "audio"
    VIDEO = "video"


# A file has a key of its own, since an image's address may turn out to be a page's.
FILE = RequestKind(is_page=False, reach=Reach.DOMAINS, outlives_redirect=True, key_space="media")

FEATURE = Feature(
    __name__,
    reasons="reasons",
    fields="fields:MediaFields",
    kinds=dict.fromkeys(MediaKind, FILE),
    crawl_hook="crawl_hook:MediaSource",
    settings={
        "DOWNLOADER_MIDDLEWARES": {f"{__name__}.middleware.FileCheck": 35, f"{__name__}.middleware.FileLimits": 65}
    },
    tables="tables",
    prune="tables:prune",
    report="report:MediaReport",
)
