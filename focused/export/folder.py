"""A folder with a Markdown file for each page.

A file ends its front matter with a checksum of all the rest. So the folder needs no list of its files: one that has
its page's name and the right checksum is an export's own, and no other is ever replaced or removed.
"""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from focused.export.files import replacing
from focused.export.rows import PAGE_FIELDS, Row, hash_of
from focused.language.display import json_line, printable
from focused.records.errors import FocusedError

_FRONT_MATTER = [name for name in PAGE_FIELDS if name not in ("text", "markdown")]
# What YAML forbids or takes for a line's end, and what could be markup to a reader that knows no front matter.
_UNSAFE = re.compile("[<\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]|\\](?=\\()|(?<=--)-")
_CHECKSUM = re.compile(rb'^checksum: "(\w+)"\n', re.MULTILINE)
_NAME = re.compile(r"[a-z0-9-]+-[0-9a-f]{16}\.md")
_HOST_LETTERS, _PATH_LETTERS = 30, 50


@dataclass
class Written:
    count: int = 0
    removed: int = 0
    edited: list[Path] = field(default_factory=list)  # the user's by now, and left as they are


def file_name(url: str) -> str:
    """Lower-case ASCII, which no file system changes or refuses. Only the URL decides it."""
    host, _, path = unquote(url).lower().partition("://")[2].partition("/")
    words = f"{host[:_HOST_LETTERS]} {re.sub(r'[.]html?$|[^a-z0-9]+', ' ', path).strip()[-_PATH_LETTERS:]}"
    return f"{'-'.join(re.findall('[a-z0-9]+', words)) or 'page'}-{hash_of(url)[:16]}.md"


def write_folder(folder: Path, rows: Iterable[Row], private: bool, is_covered: Callable[[Row], bool]) -> Written:
    """Files of earlier exports are removed if their front matter `is_covered` by this one, which lacks their page."""
    written, folder = Written(), folder.expanduser()
    try:
        folder.mkdir(0o700 if private else 0o777, parents=True, exist_ok=True)
        earlier = {path.name for path in folder.iterdir() if _NAME.fullmatch(path.name)}
        for row in rows:
            path, content = folder / file_name(row["url"]), _content(row)
            old = _own_content(path) if path.name in earlier else b""
            earlier.discard(path.name)
            if old is None:
                written.edited.append(path)
                continue
            if old != content or (private and path.stat().st_mode & 0o004):
                with replacing(path, private, sync=False) as unfinished:
                    unfinished.write_bytes(content)
            written.count += 1
        if earlier and not written.count and not written.edited:
            raise FocusedError(f"there is nothing to write, so {folder} stays as it was")
        for path in map(folder.joinpath, earlier):
            row = _front_matter(old) if (old := _own_content(path)) else {}
            if row and file_name(row["url"]) == path.name and is_covered(row):
                path.unlink(missing_ok=True)
                written.removed += 1
    except FileExistsError:
        raise FocusedError(f"cannot write the folder {folder}: it is a file") from None
    except OSError as error:
        raise FocusedError(f"cannot write {folder}: {error.strerror or error}") from error
    return written


def _content(row: Row) -> bytes:
    """Each value is JSON, which YAML reads as it is."""
    values = (_UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json_line(row[name])) for name in _FRONT_MATTER)
    head = "---\n" + "".join(f"{name}: {value}\n" for name, value in zip(_FRONT_MATTER, values, strict=True))
    rest = f"---\n\n{printable(row['markdown'])}\n"
    return f'{head}checksum: "{hash_of(head + rest)[:16]}"\n{rest}'.encode(errors="replace")


def _own_content(path: Path) -> bytes | None:
    """None unless an export wrote it and nobody has edited it. Git may change line ends; a crash may empty it."""
    if path.is_symlink() or not path.is_file():
        return None
    with suppress(PermissionError):
        content = path.read_bytes().replace(b"\r\n", b"\n")
        found, rest = _CHECKSUM.search(content), _CHECKSUM.sub(b"", content, count=1).decode(errors="replace")
        if not content or (found and found[1].decode() == hash_of(rest)[:16]):
            return content
    return None


def _front_matter(content: bytes) -> Row:
    lines = content.partition(b"\n---\n")[0].split(b"\n")[1:]
    return {name.decode(): json.loads(value) for name, value in (line.split(b": ", 1) for line in lines)}
