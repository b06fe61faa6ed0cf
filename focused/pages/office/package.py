"""The ZIP file that holds a document's parts (ECMA-376, part 2).

Elements and attributes go by their local names, which the strict and the transitional format share.
"""

import posixpath
from io import BytesIO
from typing import Any, NamedTuple
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from focused.pages.limits import MAX_UNPACKED

Element = Any  # lxml has no types


class Relation(NamedTuple):
    kind: str  # such as "hyperlink" or "styles"
    target: str  # a part's name, or a URL as written


class Package:
    def __init__(self, body: bytes) -> None:
        self.body = body
        self._zip = ZipFile(BytesIO(body))
        self._members = {member.filename.lower().replace("\\", "/"): member for member in self._zip.infolist()}
        self._room = MAX_UNPACKED

    @property
    def is_cut(self) -> bool:
        return self._room < 0

    def size(self, ending: str) -> int:
        """What the parts with this ending say that they unpack to."""
        return sum(member.file_size for name, member in self._members.items() if name.endswith(ending))

    def part(self, name: str) -> Element:
        """An empty element if it is missing. Past the limit, as much as there is room for."""
        root = None
        if (member := self._members.get(name.lower())) and not self.is_cut:
            with self._zip.open(member) as file:
                data = file.read(self._room + 1)
            self._room -= len(data)
            parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, recover=self.is_cut)
            root = etree.fromstring(data, parser)
        return etree.Element("missing") if root is None else root

    def relations(self, name: str) -> dict[str, Relation]:
        """By their ids. The package's own are those of the name ""."""
        folder, file = posixpath.split(name)
        found = {}
        for node in self.part(posixpath.join(folder, "_rels", f"{file}.rels")).iterfind("{*}Relationship"):
            target = node.get("Target", "")
            if node.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join("/", folder, unquote(target))).lstrip("/")
            found[node.get("Id")] = Relation(node.get("Type", "").rpartition("/")[2], target)
        return found


def target_of(relations: dict[str, Relation], kind: str) -> str:
    return next((relation.target for relation in relations.values() if relation.kind == kind), "")


def related(relations: dict[str, Relation], node: Element, name: str = "id") -> str:
    """What the element's `r:id` leads to."""
    ids = (value for key, value in node.items() if key.endswith(f"relationships}}{name}"))
    return relations.get(next(ids, ""), Relation("", "")).target


def tag(node: Element) -> str:
    return node.tag.rpartition("}")[2] if isinstance(node.tag, str) else ""


def attribute(node: Element, name: str = "val") -> str:
    return next((value for key, value in node.items() if key.rpartition("}")[2] == name), "")


def find(node: Element, *path: str) -> Element:
    """None if it is missing."""
    for name in path:
        if node is not None:
            node = next(node.iterchildren(f"{{*}}{name}"), None)
    return node


def value(node: Element, *path: str) -> str:
    return "" if (found := find(node, *path)) is None else attribute(found)


def number(text: str, default: int = 0) -> int:
    return int(text) if text.isdecimal() and len(text) < 7 else default
