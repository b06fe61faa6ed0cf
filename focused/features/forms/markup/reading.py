"""A page's forms, with the label that a reader would give each field."""

import re
from collections import defaultdict
from collections.abc import Iterator

from selectolax.lexbor import LexborNode
from w3lib.encoding import resolve_encoding

from focused.features.forms.markup.form import BUTTON_TYPES, CHOICE_TYPES, TEXT_TYPES, Field, Form, Option
from focused.pages.formats import decode
from focused.pages.markup import quick_tree
from focused.records.page import Download
from focused.records.urls import resolve

_CONTROLS = ("input", "select", "textarea", "button")
_INPUT_TYPES = {*TEXT_TYPES, *CHOICE_TYPES, *BUTTON_TYPES, "hidden", "password", "email", "tel", "file", "range"}
_TABLE_PARTS = ("table", "tbody", "thead", "tfoot", "tr")
_NOT_ENTERED = {*_CONTROLS, "a", "script", "style", "form"}
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_HINTS = ("id", "class", "placeholder", "title", "alt", "aria-label", "role", "autocomplete")
_ORIGIN = re.compile(r"^(?:\w+:)?//[^/]*")
_LABEL_CHARACTERS, _TEXT_CHARACTERS = 80, 2000


class FormReader:
    """For a download that `parse` has accepted."""

    def __init__(self, download: Download) -> None:
        self.url = download.url
        self.encoding, html = decode(download)
        self.tree = quick_tree(html)
        node = self.tree.css_first("base[href]")
        self.base = (node and resolve(node.attrs.get("href") or "", self.url, self.encoding)) or self.url
        self._labels = {node.attrs.get("for"): node for node in self.tree.css("label[for]")}
        self._outside: dict[str | None, list[LexborNode]] = defaultdict(list)
        for node in self.tree.css(", ".join(f"{tag}[form]" for tag in _CONTROLS)):
            self._outside[node.attrs.get("form")].append(node)

    def forms(self, limit: int | None = None) -> list[Form]:
        return [self._form(node) for node in self.tree.css("form")[:limit]]

    def _form(self, node: LexborNode) -> Form:
        said = {name: value or "" for name, value in node.attributes.items()}
        controls, gaps = [], [""]  # gaps[i] is the text before controls[i]
        for each in _contents(node):
            if each.tag == "-text":
                gaps[-1] += f" {each.text_content}"
            elif each.tag in _CONTROLS and "form" not in each.attrs:
                controls.append(each)
                gaps.append(gaps.pop() if _type(each) == "hidden" else "")
                if _type(each) == "hidden":  # it takes no room, so the text goes on
                    gaps.insert(-1, "")
        controls += self._outside.pop(said.get("id") or None, [])
        gaps += [""] * (len(controls) + 1 - len(gaps))
        pressed = next((each.attrs for each in controls if _type(each) in ("submit", "image")), None)
        for name in ("action", "method"):
            said[name] = ((pressed and pressed.get(f"form{name}")) or said.get(name, "")).strip()
        fields, reference = self._fields(controls, gaps), said["action"].partition("#")[0]
        is_postback = any(each.name == "__VIEWSTATE" for each in fields)
        return Form(
            resolve(reference, self.base, self.encoding) if reference else resolve(self.url),
            "POST" if said["method"].lower() == "post" else "GET",
            _encoding(said.get("accept-charset", ""), self.encoding),
            fields,
            " ".join([said.get("name", ""), _hints(node), _ORIGIN.sub("", reference)]),
            _tidy(" ".join([_heading(node), *gaps]), _TEXT_CHARACTERS),
            bool(reference.partition("?")[0]) and not is_postback,
        )

    def _fields(self, controls: list[LexborNode], gaps: list[str]) -> list[Field]:
        fields: list[Field] = []
        groups: dict[str, Field] = {}
        for node, before, after in zip(controls, gaps, gaps[1:], strict=False):
            kind, name, value = _type(node), node.attrs.get("name") or "", node.attrs.get("value") or ""
            if "disabled" in node.attrs:
                name = ""  # it is not sent, but still tells what the form is for
            nearby = " ".join(before.split())[-_LABEL_CHARACTERS:].strip(" :：*")
            field = Field(name, kind, hints=_hints(node), is_disabled="disabled" in node.attrs)
            if kind in ("radio", "checkbox"):
                option = Option(value or "on", self._label(node) or _tidy(after))
                if name not in groups or not name:
                    field.label = _legend(node) or nearby.removesuffix(option.label).strip(" :：*")
                    fields.append(groups.setdefault(name, field) if name else field)
                field = groups.get(name, field)
                field.options.append(option)
                field.values += [option.value] if "checked" in node.attrs else []
                continue
            if kind in BUTTON_TYPES:
                field.label = _tidy(node.text() if node.tag == "button" else value) or _described(node)
            elif kind != "hidden":
                field.label = self._label(node) or nearby or _described(node)
            if kind == "select":
                field.options, field.values = _options(node)
            else:
                field.values = [node.text() if kind == "textarea" else value]
            fields.append(field)
        return fields

    def _label(self, node: LexborNode) -> str:
        label = self._labels.get(node.attrs.get("id") or "")
        if label is None and node.parent is not None and node.parent.tag == "label":
            label = node.parent
        texts = [each.text_content or "" for each in _inside(label) if each.tag == "-text"] if label else []
        return _tidy(" ".join(texts)).strip(" :：*") or _tidy(node.attrs.get("aria-label") or "")


def _contents(form: LexborNode) -> Iterator[LexborNode]:
    """In <table><form><tr>, the parser leaves the form empty, and yet the fields that follow belong to it."""
    yield from _inside(form)
    node = form
    while form.child is None and node.parent is not None and node.parent.tag in _TABLE_PARTS:
        while node.next is not None:
            node = node.next
            for each in (node,) if node.tag in _NOT_ENTERED else _inside(node):
                if each.tag == "form":
                    return
                yield each
        if (above := node.parent) is None or above.tag == "table":
            return
        node = above


def _inside(top: LexborNode) -> Iterator[LexborNode]:
    waiting = [top.child]
    while waiting:
        if (node := waiting.pop()) is not None:
            yield node
            waiting += [node.next] if node.tag in _NOT_ENTERED else [node.next, node.child]


def _type(node: LexborNode) -> str:
    said = (node.attrs.get("type") or "").strip().lower()
    if node.tag == "button":
        return said if said in ("button", "reset") else "submit"
    return (said if said in _INPUT_TYPES else "text") if node.tag == "input" else str(node.tag)


def _options(select: LexborNode) -> tuple[list[Option], list[str]]:
    options, chosen = [], []
    for node in select.css("option:not([disabled])"):
        said, text = node.attributes, " ".join(node.text().split())
        options.append(Option(said["value"] or "" if "value" in said else text, text[:_LABEL_CHARACTERS]))
        chosen += [options[-1].value] if "selected" in said else []
    return options, chosen if "multiple" in select.attrs else chosen[-1:] or [each.value for each in options[:1]]


def _encoding(accepted: str, of_page: str) -> str:
    found = next(filter(None, map(resolve_encoding, accepted.replace(",", " ").split())), of_page)
    return "utf-8" if found.startswith("utf") else found


def _heading(form: LexborNode) -> str:
    node = form.prev
    if node is not None and node.tag == "-text":
        node = node.prev
    return _tidy(node.text()) if node is not None and node.tag in _HEADINGS else ""


def _legend(node: LexborNode) -> str:
    for above in (node.parent, node.parent and node.parent.parent):
        if above is not None and above.tag == "fieldset":
            first = next(above.iter(), None)
            return _tidy(first.text()) if first is not None and first.tag == "legend" else ""
    return ""


def _described(node: LexborNode) -> str:
    return _tidy(next(filter(None, map(node.attrs.get, ("placeholder", "alt", "title", "aria-label"))), ""))


def _hints(node: LexborNode) -> str:
    picture = (node.attrs.get("src") or "").rpartition("/")[2]
    return _tidy(" ".join([*filter(None, map(node.attrs.get, _HINTS)), picture]), 300)


def _tidy(text: str, limit: int = _LABEL_CHARACTERS) -> str:
    return " ".join(text.split())[:limit]
