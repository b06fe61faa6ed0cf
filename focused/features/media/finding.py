"""A page's images, audio and video."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from focused.features.media import MediaKind
from focused.pages.directives import Directives, read_directives
from focused.pages.formats import START, UNKNOWN_TYPES, decode, is_html, media_type
from focused.pages.html.reader import base_url
from focused.pages.markup import quick_tree
from focused.records.page import Download, Page
from focused.records.urls import resolve

# No SVG: it may hold scripts.
_ENDINGS = {
    MediaKind.IMAGE: "avif bmp gif heic jpeg jpg png tif tiff webp",
    MediaKind.AUDIO: "aac aif aiff amr flac m4a mp3 oga ogg opus wav weba wma",
    MediaKind.VIDEO: "3gp avi flv m4v mkv mov mp4 mpeg mpg ogv rmvb webm wmv",
}
KINDS = {ending: kind for kind, endings in _ENDINGS.items() for ending in endings.split()}
# The types whose second part is not their ending.
_TYPES = {
    "image/jpeg": "jpg",
    "audio/mpeg": "mp3",
    "audio/mp4": "m4a",
    "audio/wave": "wav",
    "audio/webm": "weba",
    "video/ogg": "ogv",
    "video/quicktime": "mov",
    "video/matroska": "mkv",
    "video/msvideo": "avi",
    "audio/ms-wma": "wma",
    "video/ms-wmv": "wmv",
    "video/3gpp": "3gp",
}
_NO_FILES = ("svg", "ico", "m3u8", "mpd")  # drawings, icons and streams
_NOT_CONTENT = "nav, aside, footer, body > header, [role=banner], [role=navigation], .signature, .avatar"
_DECORATION = re.compile(
    r"(?<![a-z])(?:(?:gr)?avatar|emoji|emoticon|smil(?:ey|ie)|(?:fav)?icon|logo|sprite|spacer|qrcode)s?(?![a-z])"
)
_SMALLEST_SIDE = 64  # pixels
# Where an image that loads late keeps its address, while `src` names a placeholder. Discuz! uses the first two.
_LAZY = ("zoomfile", "file", "data-original", "data-actualsrc", "data-lazy-src", "data-src")
_CANDIDATE = re.compile(r"(\S{1,2048})\s+(\d{1,5}(?:\.\d{1,3})?)[wx]\s*(?:,|$)")
_LONGEST_ATTRIBUTE, _LONGEST_DESCRIPTION = 4096, 300


class Medium(NamedTuple):
    url: str
    kind: MediaKind
    description: str


def find_media(page: Page, download: Download | None) -> list[Medium]:
    """What the page shows, then what it links to. Without its body, only the latter is known."""
    shown: list[Medium] = []
    said = Directives()
    if download and is_html(download):
        encoding, html = decode(download)
        tree = quick_tree(html)
        base = base_url(tree, download.url, encoding)
        said = read_directives(tree, html, download, base)
        for reference, kind, description in _shown(tree) if not said.nofollow else ():
            if reference.strip() and (url := resolve(reference, base, encoding)) and _ending(url) not in _NO_FILES:
                shown.append(Medium(url, kind, description))
    linked = [
        Medium(link.url, linked_kind, link.anchor)
        for link in page.links
        if (linked_kind := _kind_of(link.url)) and not link.nofollow
    ]
    found: dict[MediaKind, dict[str, Medium]] = {
        kind: {} for kind in _ENDINGS if not (said.noimageindex and kind is MediaKind.IMAGE)
    }
    for each in (*shown, *linked):
        if each.kind in found:
            description = " ".join(each.description.split())[:_LONGEST_DESCRIPTION]
            found[each.kind].setdefault(each.url, each._replace(description=description))
    return [each for of_kind in found.values() for each in of_kind.values()]


def file_ending(download: Download) -> str | None:
    """One of KINDS; None if the download is no image, audio or video, such as an error page with a picture's type."""
    declared, start = media_type(download).replace("/x-", "/"), download.body[:START].lstrip(b"\xef\xbb\xbf \t\r\n")
    family, _, name = declared.partition("/")
    if not start or start.startswith((b"<", b"#EXTM3U")):
        return None
    if family in _ENDINGS or declared == "application/ogg" or not declared or media_type(download) in UNKNOWN_TYPES:
        return next(filter(KINDS.__contains__, (_TYPES.get(declared, name), _ending(download.url))), None)
    return None


def _ending(url: str) -> str:
    return url.partition("?")[0][-6:].rpartition(".")[2].lower()


def _kind_of(url: str) -> MediaKind | None:
    """A wiki's page about a picture is called File:Heron.jpg."""
    name = url.partition("?")[0].rpartition("/")[2]
    return None if ":" in name or "%3A" in name else KINDS.get(_ending(url))


def _shown(tree: LexborHTMLParser) -> Iterator[tuple[str, MediaKind, str]]:
    for node in tree.css(_NOT_CONTENT):
        node.decompose(recursive=False)
    for node in tree.css("img, audio, video"):
        values = {name: (value or "")[:_LONGEST_ATTRIBUTE] for name, value in node.attributes.items()}
        description = values.get("alt") or values.get("title") or values.get("aria-label") or ""
        if node.tag != "img":
            # Its sources are one recording in several formats.
            sources = [values.get("src"), *(each.attrs.get("src") for each in node.iter() if each.tag == "source")]
            files = (source for source in sources if source and _ending(source) not in _NO_FILES)
            yield next(files, ""), MediaKind(node.tag or ""), description
        elif not _is_decoration(values, source := _image_source(values)):
            yield _full_size(node) or source, MediaKind.IMAGE, description


def _image_source(values: dict[str, str]) -> str:
    sizes = _CANDIDATE.findall(values.get("data-srcset") or values.get("srcset") or "")
    largest = max(sizes, key=lambda pair: float(pair[1]))[0].lstrip(",") if sizes else ""
    return largest or next(filter(None, map(values.get, (*_LAZY, "src"))), "")


def _is_decoration(values: dict[str, str], source: str) -> bool:
    sides = (re.fullmatch(r"(\d{1,5})(?:px)?", values.get(name, "")) for name in ("width", "height"))
    is_small = any(side and int(side[1]) < _SMALLEST_SIDE for side in sides)
    return is_small or bool(_DECORATION.search(f"{values.get('class', '')} {source}".lower()))


def _full_size(image: LexborNode) -> str | None:
    """A thumbnail links to its picture."""
    target = image.parent.attrs.get("href") if image.parent else None
    return target if target and _kind_of(target) is MediaKind.IMAGE else None
