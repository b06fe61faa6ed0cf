"""`focused train`."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, NoReturn

from typer import Argument, Option

from focused.cli.common import JsonOption
from focused.language.display import json_line, printable
from focused.records.errors import FocusedError
from focused.service.stores import reading


def train(
    sources: Annotated[
        list[Path],
        Argument(metavar="FOLDER_OR_CSV", help="A folder for each class, the folder that holds those, or a table."),
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The model to write.")] = Path("model.npz"),
    store: Annotated[
        str | None, Option("--store", metavar="STORE", help="Where the pages are, for a table that has only URLs.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Fit a page classifier to labelled pages. It shows its cross-validated precision and recall."""
    from focused.classifiers import training
    from focused.classifiers.corpus import read_corpus
    from focused.export.files import replacing
    from focused.export.rows import is_private
    from focused.service.pages import stored_page

    sources = [source.expanduser() for source in sources]
    if output.resolve() in map(Path.resolve, sources):
        raise FocusedError(f"the model would replace {output}, which it is trained on")
    with reading(store) if store else nullcontext() as db:
        corpus = read_corpus(sources, (lambda url: stored_page(db, url)) if db else _no_store)
        private = db is not None and is_private(db)
    left_out = f"{len(corpus.left_out):,} left out, such as: {corpus.left_out[0]}" if corpus.left_out else ""
    try:
        model, measures = training.train(corpus.pages, corpus.labels)
    except FocusedError as error:
        raise FocusedError(f"{error} ({left_out})" if left_out else str(error)) from None
    with replacing(output, private) as partial:
        model.save(partial)
    if not as_json:
        print("  pages  precision  recall  class")
    for each in measures:
        row = {"class": each.name, "pages": each.pages}
        row |= {"precision": round(each.precision, 3), "recall": round(each.recall, 3)}
        text = f"{each.pages:>7,}  {each.precision:>9.2f}  {each.recall:>6.2f}  {each.name}"
        print(json_line(row) if as_json else printable(text))
    saved = f"Saved {output}, trained on {len(corpus.pages):,} pages"
    print(printable("; ".join(filter(None, [saved, left_out]))), file=sys.stderr)


def _no_store(_url: str) -> NoReturn:
    raise FocusedError("the table has URLs but no text: give --store, which holds their pages")
