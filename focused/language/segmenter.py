"""Text to words, and words to stable numbers."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from struct import Struct
from zlib import crc32

import numpy as np
import Stemmer

from focused.language.chinese import Cut, cutter
from focused.language.chunks import ChunkIds
from focused.language.folding import HAN, HAS_HAN, fold
from focused.language.meaning import Encoder, load_encoder
from focused.language.stop_words import STOP_WORDS
from focused.records.terms import DIMENSIONS, TermIds, TermRuns

# Raise it when the words or their ids change, so that stores derive theirs again.
VERSION = 2

_BREAK = "\x01"  # between the texts of one call
_BREAK_ID = -1
_LETTER = rf"[^\W_{HAN}]"
_PLAIN_WORDS = re.compile(rf"{_LETTER}+(?:[\s'’-]+{_LETTER}+)*")
_ALL_HAN = re.compile(f"[{HAN}]+")
_MAX_WORD = 40
_ID = Struct("=i")


def term_id(term: str) -> int:
    return crc32(term.encode()) % DIMENSIONS


def term_check(term: str) -> int:
    """The rest of its hash, which tells it from other terms with its id."""
    return crc32(term.encode()) // DIMENSIONS


class Segmenter:
    """Splits text into words, keeping the keywords and the dictionary's words whole.

    A keyword of several English words also gets a term of its own, wherever those words stand together.
    """

    def __init__(self, keywords: Iterable[str] = (), dictionary: Iterable[str] = (), model: str | None = None) -> None:
        self._model = model
        folded, entries = {fold(word).strip() for word in keywords} - {""}, {fold(word) for word in dictionary} - {""}
        self._dictionary = frozenset(word for word in entries if _ALL_HAN.fullmatch(word))
        special = folded | (entries - self._dictionary)
        self.own_words = frozenset(folded | entries)
        parts = {part for word in special if not _PLAIN_WORDS.fullmatch(word) for part in word.split()}
        self._whole = {part for part in parts if not _PLAIN_WORDS.fullmatch(part) and any(map(str.isalnum, part))}
        # Splitting bytes is many times faster than a pattern, so ASCII that is in no word becomes a space first.
        symbols = {_BREAK, *"".join(self._whole)}
        plain = (each.lower() if each.isalnum() or each in symbols else " " for each in map(chr, range(128)))
        self._spacing = "".join(plain).encode() + bytes(range(128, 256))
        # 智能手机 in the text is also 手机, when both are keywords.
        han = [word for word in folded & self._whole if HAS_HAN.search(word)]
        self._inner = {word: [other for other in han if other in word and other != word] for word in han}
        self._kept = {word for word in special if word in STOP_WORDS or word.isdigit()} | self._dictionary
        choices = "|".join(map(_whole_pattern, sorted(self._whole, key=lambda word: (-len(word), word))))
        self._whole_pattern = re.compile(f"({choices})") if choices else None
        self._pattern = re.compile(rf"{_LETTER}+|[{HAN}]+")
        self._stemmer = Stemmer.Stemmer("english", 0)
        terms = [self.terms(word) for word in sorted(folded)]
        self._keywords = {term_id(term): term for each in terms for term in (*each, " ".join(each))}
        self._cached_id = lru_cache(1 << 16)(self._packed_id)
        self._chunk_ids = ChunkIds(self._packed_chunk)
        self._phrases: dict[tuple[int, ...], int] = {}
        phrases = {tuple(self.ids(word).tolist()): word for word in sorted(special) if word not in self._whole}
        self._phrases = {ids: term_id(" ".join(self.terms(word))) for ids, word in phrases.items() if len(ids) > 1}

    @property
    def encoder(self) -> Encoder | None:
        """The embedding model, if texts are read for their meaning too."""
        return load_encoder(self._model) if self._model else None

    @cached_property
    def _cut(self) -> Cut:
        return cutter(self._dictionary)

    def words(self, text: str) -> list[str]:
        """The words of a text, folded but not stemmed."""
        text = fold(text.replace("\0", " "))
        found: list[str] = []
        for index, piece in enumerate(self._whole_pattern.split(text) if self._whole_pattern else [text]):
            if index % 2:
                found += (piece, *self._inner.get(piece, ()))
            elif HAS_HAN.search(piece):
                for run in self._pattern.findall(piece):
                    found += self._cut(run) if len(run) > 1 and HAS_HAN.match(run) else (run,)
            else:
                found += self._pattern.findall(piece)
        return found

    def term(self, word: str) -> str:
        """What a word counts as: its stem, or "" if it says nothing about a topic."""
        if word in self._whole or word in self._kept:
            return word
        if word in STOP_WORDS or word.isdigit() or len(word) > _MAX_WORD:
            return ""
        return str(self._stemmer.stemWord(word))

    def terms(self, text: str) -> list[str]:
        return [term for term in map(self.term, self.words(text)) if term]

    def ids(self, text: str) -> TermIds:
        return self.runs([text]).ids

    def runs(self, texts: Sequence[str]) -> TermRuns:
        """The ids of many texts for the cost of one call."""
        if not texts:
            return TermRuns(np.empty(0, np.uint32), np.zeros(1, np.int64))
        joined = f" {_BREAK} ".join(texts)
        if joined.count(_BREAK) != len(texts) - 1:
            joined = f" {_BREAK} ".join(text.replace(_BREAK, " ") for text in texts)
        ids = self._chunk_ids(joined.encode(errors="replace").translate(self._spacing))
        for phrase, phrase_id in self._phrases.items():
            starts = np.flatnonzero(ids[: max(len(ids) - len(phrase) + 1, 0)] == phrase[0])
            for offset, word in enumerate(phrase[1:], 1):
                starts = starts[ids[starts + offset] == word]
            if len(starts):
                ids = np.insert(ids, starts, phrase_id)
        breaks = np.flatnonzero(ids == _BREAK_ID)
        bounds = np.concatenate([[0], breaks - np.arange(len(breaks)), [len(ids) - len(breaks)]])
        return TermRuns(ids.compress(ids >= 0).view(np.uint32), bounds)

    def spellings(self, text: str) -> dict[int, str]:
        """For each id in the text, a word that has it, so that weights can be shown as words."""
        return {_ID.unpack(found)[0]: word for word in reversed(self.words(text)) if (found := self._cached_id(word))}

    def _packed_chunk(self, chunk: bytes) -> bytes:
        text = chunk.decode()
        if chunk.isalnum() or text == _BREAK:
            return self._packed_id(text)
        return b"".join(map(self._cached_id, self.words(text)))

    def _packed_id(self, word: str) -> bytes:
        if word == _BREAK:
            return _ID.pack(_BREAK_ID)
        if not (term := self.term(word)):
            return b""
        # Words may share an id, but not with a keyword: "asyncio" would be found in "All rights reserved".
        is_taken = self._keywords.get(found := term_id(term), term) != term
        return _ID.pack(term_id(f"{term}\0") if is_taken else found)


def _whole_pattern(word: str) -> str:
    """C++ is not found inside ABC++; Chinese has no such edges."""
    before = f"(?<!{_LETTER}.)" if re.match(_LETTER, word[0]) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, word[-1]) else ""
    return re.escape(word[0]) + before + re.escape(word[1:]) + after
