"""A linear model over hashed words, and the file that holds it."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Self
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from focused.language import segmenter
from focused.language.vectors import row_sums
from focused.records.errors import FocusedError
from focused.records.terms import DIMENSIONS, Arrays, Floats, TermIds

FORMAT = 1
YES, NO = "yes", "no"
# A page with less of its weight in known words, such as one in another language, belongs to no class.
_KNOWN_SHARE = 0.1


@dataclass(frozen=True)
class Model:
    classes: NDArray[np.str_]  # in a taxonomy, paths such as "science/biology"
    ids: TermIds  # the words that it knows
    idf: NDArray[np.float32]  # for each of those, and last for any other
    weights: NDArray[np.float32]  # a row for each word, and a column for each class
    intercepts: NDArray[np.float32]

    def unit_rows(self, counts: csr_array) -> csr_array:
        """TF-IDF rows of length one, over all words."""
        values = counts.data * self.idf[self._places[counts.indices]]
        lengths = np.repeat(np.sqrt(row_sums(counts, values**2)), np.diff(counts.indptr))
        return csr_array((values / np.maximum(lengths, 1e-9), counts.indices, counts.indptr), shape=counts.shape)

    def known(self, rows: csr_array) -> csr_array:
        """The rows with a column for each word in `ids`."""
        shape = (rows.shape[0], len(self.ids) + 1)
        return csr_array((rows.data, self._places[rows.indices], rows.indptr), shape=shape)[:, :-1]

    def probabilities(self, rows: csr_array) -> Floats:
        """For each of the unit rows, and each class."""
        known = self.known(rows)
        logits = known @ self.weights + self.intercepts
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        trust = np.minimum(row_sums(known, known.data**2) / _KNOWN_SHARE, 1)
        return np.asarray(odds * (trust / odds.sum(axis=1))[:, None], np.float64)

    def covered_by(self, names: Sequence[str]) -> NDArray[np.bool_]:
        """Which classes the names stand for. A name covers all that lies under it."""
        paths = [f"{class_path(name)}/" for name in self.classes]
        covered = np.zeros(len(paths), bool)
        for name in names:
            under = np.array([path.startswith(f"{class_path(name)}/") for path in paths])
            if not under.any():
                raise FocusedError(f"the model has no class {name!r}; it has {', '.join(self.classes)}")
            covered |= under
        return covered

    @cached_property
    def _places(self) -> NDArray[np.int32]:
        places = np.full(DIMENSIONS, len(self.ids), np.int32)
        places[self.ids] = np.arange(len(self.ids))
        return places

    def arrays(self) -> Arrays:
        versions = {"format": np.array(FORMAT), "words_version": np.array(segmenter.VERSION)}
        return versions | {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def of(cls, arrays: Arrays, name: str = "the stored model") -> Self:
        if (version := int(arrays["format"])) > FORMAT:
            raise FocusedError(f"{name} has the format {version}, and this release reads {FORMAT}: upgrade focused")
        if int(arrays["words_version"]) != segmenter.VERSION:
            raise FocusedError(f"{name} is from a release that cuts text into other words: train it again")
        values: list[Any] = [arrays[field.name] for field in fields(cls)]
        model = cls(*values)
        words, classes = len(model.ids), len(model.classes)
        shapes = (model.idf.shape, model.weights.shape, model.intercepts.shape)
        if shapes != ((words + 1,), (words, classes), (classes,)) or model.ids.max() >= DIMENSIONS:
            raise ValueError("its arrays do not fit together")
        return model

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = self.arrays()
        with path.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with np.load(path, allow_pickle=False) as arrays:
                return cls.of(dict(arrays), str(path))
        except OSError as error:
            raise FocusedError(f"cannot read the model {path}: {error.strerror}") from error
        except (BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
            raise FocusedError(f"{path} is not a model that `focused train` saved") from error


def class_path(name: str) -> str:
    """Science > Biology is science/biology."""
    typed = unicodedata.normalize("NFKC", name).casefold().replace(">", "/")
    parts = (" ".join(part.split()).rstrip(".。") for part in typed.split("/"))
    return "/".join(filter(None, parts))
