"""What a URL says by itself: where on its site it lies, and whether it is spelled like a list."""

import re
from functools import lru_cache
from zlib import crc32

PLACE_NAMES = ("host", "section", "folder", "shape", "own_shape")
CUE_NAMES = ("names_a_group", "names_an_index", "is_dated", "page_number")

_GROUPS = (
    r"tags?|tagged|categor(?:y|ies)|cat|topics?|labels?|sections?|series|subjects?|channels?|columns?|collections?"
    r"|lists?|archives?|authors?|forums?|boards?"
)
_GROUP = re.compile(rf"[/?&](?:{_GROUPS})[/=:_-](?!\d+(?:\.html?|/)?$)[^/]", re.I)
_INDEX = re.compile(rf"^/$|/(?:{_GROUPS}|blog|news|posts|articles|all|sitemap)(?:/|/index\.\w+|\.\w+)?$", re.I)
_DATED = re.compile(r"/(?:19|20)\d\d(?:/\d\d?){0,2}(?:/page/\d+)?/?(?:index\.\w+)?$")
_PAGED = re.compile(r"(?:[/?&;_-](?:page[sd]?|pn|pg)[/=_-]?|index[_-])(\d{1,6})", re.I)


@lru_cache(20_000)
def read_url(url: str) -> tuple[int, ...]:
    """A hash for each of PLACE_NAMES, then a number for each of CUE_NAMES."""
    _, _, host, rest = url.split("/", 3)
    folder, shape = rest.partition("?")[0].rpartition("/")[0], shape_of(rest)
    places = (host, f"{host}/{folder.partition('/')[0]}", f"{host}/{folder}", shape, f"{host}/{shape}")
    paged = _PAGED.search(path := f"/{rest}")
    cues = (bool(cue.search(path)) for cue in (_GROUP, _INDEX, _DATED))
    return *(crc32(place.encode()) for place in places), *cues, int(paged[1]) if paged else 0


def is_back_number(url: str) -> bool:
    """A list's later page, or the archive of a year or a month."""
    *_, is_dated, page_number = read_url(url)
    return bool(is_dated) or page_number > 1


def shape_of(rest: str) -> str:
    """With names and numbers blanked, as in tags/a/page/0/. The top folder tells kinds apart, and stays."""
    path, mark, query = rest.partition("?")
    *folders, file = path.split("/")
    name, dot, ending = file.rpartition(".") if "." in file[-6:] else (file, "", "")
    parts = [_blanked(part) for part in (*folders, name)]
    if folders and folders[0].isalpha():
        parts[0] = folders[0]
    return "/".join(parts) + dot + ending + mark + "&".join(pair.partition("=")[0] for pair in query.split("&"))


def _blanked(part: str) -> str:
    return "0" if part.isdecimal() else part if part in ("", "page", "index") else "a"
