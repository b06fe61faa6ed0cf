"""Makes weights.npz: a vector for each common word of Chinese and English, under the word's hashed id.

    pip install . torch transformers wordfreq
    python models/words/train.py

Each word is embedded alone, as in Model2Vec. English words go through the English model, which knows them better.
Chinese words go through the multilingual one, and are turned into the same space by the rotation that best matches
the two models on common English words (orthogonal Procrustes).
"""

from collections import Counter
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer
from wordfreq import get_frequency_dict

from focused.language.folding import HAS_HAN, fold
from focused.language.segmenter import Segmenter, term_check, term_id

Table = NDArray[np.float32]

ENGLISH_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
BATCH = 512
WORDS = {"en": 90_000, "zh": 55_000}
MATCHED_WORDS = 8_000
COMPONENTS = 128
LEVELS = 8  # on each side of zero: about four bits a number, once compressed
COMMON = 3e-4  # a word of this frequency counts half (smooth inverse frequency: Arora, Liang and Ma, 2017)


def vocabulary(language: str) -> list[tuple[str, str, float]]:
    """Each term with its commonest spelling and its frequency, commonest first."""
    segmenter, spellings, frequencies = Segmenter(), {}, Counter[str]()
    for spelling, frequency in get_frequency_dict(language, "large").items():
        word = fold(spelling)
        is_own = HAS_HAN.search(word) if language == "zh" else word.isascii() and len(word) > 1
        if is_own and word.isalpha() and len(terms := segmenter.terms(word)) == 1:
            spellings.setdefault(terms[0], word)
            frequencies[terms[0]] += frequency
    return [(term, spellings[term], share) for term, share in frequencies.most_common(WORDS[language])]


def embed(model: str, words: list[str]) -> Table:
    """Less their mean, which is what all lone words of the language share."""
    network, tokens = AutoModel.from_pretrained(model), AutoTokenizer.from_pretrained(model)(words)["input_ids"]
    lengths, vectors = np.array([len(ids) for ids in tokens]), np.empty((len(words), network.config.hidden_size), "f")
    for length in np.unique(lengths):  # words of one length need no padding
        alike = np.flatnonzero(lengths == length)
        for batch in np.array_split(alike, len(alike) // BATCH + 1):
            with torch.inference_mode():
                means = network(torch.tensor([tokens[at] for at in batch])).last_hidden_state.mean(dim=1)
            vectors[batch] = torch.nn.functional.normalize(means).numpy()
    return vectors - vectors.mean(axis=0)


def main() -> None:
    english, chinese = vocabulary("en"), vocabulary("zh")
    english_words = [word for _, word, _ in english]
    in_english = embed(ENGLISH_MODEL, english_words)
    left, _, right = np.linalg.svd(
        embed(MULTILINGUAL_MODEL, english_words[:MATCHED_WORDS]).T @ in_english[:MATCHED_WORDS]
    )
    vectors = np.vstack([in_english, embed(MULTILINGUAL_MODEL, [word for _, word, _ in chinese]) @ left @ right])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)

    ids = np.array([term_id(term) for term, _, _ in english + chinese], np.uint32)
    checks = np.array([term_check(term) for term, _, _ in english + chinese], np.uint16)
    frequencies = np.array([share for _, _, share in english + chinese])
    # Rare names are most of the rows, and should not choose the axes.
    weighted = vectors * (frequencies[:, None] ** 0.25).astype(np.float32)
    vectors = vectors @ np.linalg.eigh(weighted.T @ weighted)[1][:, : -COMPONENTS - 1 : -1]

    commonest_first = np.argsort(-frequencies, kind="stable")
    kept = commonest_first[np.unique(ids[commonest_first], return_index=True)[1]]  # of two words with one id
    vectors, frequencies = vectors[kept], frequencies[kept]
    steps = np.rint(vectors / np.abs(vectors).max(axis=1, keepdims=True) * LEVELS)
    lengths = COMMON / (COMMON + frequencies)
    np.savez_compressed(
        Path(__file__).with_name("weights.npz"),
        ids=ids[kept],
        checks=checks[kept],
        steps=steps.astype(np.int8),
        scales=(lengths / np.linalg.norm(steps, axis=1)).astype(np.float16),
    )
    print(f"{len(kept)} words")


if __name__ == "__main__":
    main()
