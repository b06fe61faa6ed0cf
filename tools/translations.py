"""Brings each locale/zh.po up to date with the source, and compiles it. Fill in the empty texts, and run it again."""

from pathlib import Path

from babel.messages import Catalog, extract, mofile, pofile

SOURCE = Path(__file__).parents[1] / "focused"
_METHODS = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract")]
# The calls that hold a text to translate, and which argument it is.
_CALLS = {"_": None, "Message": None, "NotFound": None, "Conflict": None, "declare": (2,), "Tab": (2,), "problem": (3,)}


def catalogues() -> dict[Path, Catalog]:
    """By the path of the .po file: the texts in the source, with the translations that the file has for them."""
    texts: dict[Path, set[str]] = {}
    for name, _, text, *_ in extract.extract_from_dir(SOURCE, _METHODS, keywords=_CALLS):
        parts = Path(name).parts
        package = Path(*parts[:2]) if parts[0] == "features" else "dashboard"
        texts.setdefault(SOURCE / package / "locale/zh.po", set()).add(str(text))
    core, found = SOURCE / "dashboard/locale/zh.po", {}
    for path, own in texts.items():
        known = pofile.read_po(path.read_text("utf-8").splitlines() if path.exists() else [])
        found[path] = Catalog("zh", project="focused", header_comment="", fuzzy=False)
        found[path].creation_date = known.creation_date
        found[path].last_translator = found[path].language_team = found[path].msgid_bugs_address = "focused"
        for text in sorted(own if path == core else own - texts[core]):
            found[path].add(text, message.string if (message := known.get(text)) else "")
    return found


if __name__ == "__main__":
    for path, catalogue in catalogues().items():
        path.parent.mkdir(exist_ok=True)
        with path.open("wb") as source, path.with_suffix(".mo").open("wb") as compiled:
            pofile.write_po(source, catalogue, width=120)
            mofile.write_mo(compiled, catalogue)
