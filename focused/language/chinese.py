"""Cutting runs of Chinese characters into words."""

import logging
import warnings
from collections.abc import Callable, Iterable

Cut = Callable[[str], Iterable[str]]


def cutter(dictionary: frozenset[str]) -> Cut:
    """jieba's words. With no user dictionary, rjieba gives the same ones many times faster."""
    if dictionary:
        return _dictionary_cutter(dictionary)
    import rjieba

    cut: Cut = rjieba.cut
    return cut


def _dictionary_cutter(dictionary: frozenset[str]) -> Cut:
    with warnings.catch_warnings(action="ignore"):  # its regular expressions and imports are dated
        import jieba

    jieba.setLogLevel(logging.WARNING)
    tokenizer = jieba.Tokenizer()
    # Not initialize(): it loads a cache from the shared temporary folder, which anyone can write to.
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    for word in dictionary:
        tokenizer.add_word(word, 1)

    def cut(run: str) -> Iterable[str]:
        # A frequency only makes a word likely, so take the user's words out first, longest from the left.
        done = 0
        for start, ends in tokenizer.get_DAG(run).items():
            end = max((last + 1 for last in ends if run[start : last + 1] in dictionary), default=None)
            if end and start >= done:
                yield from tokenizer.cut(run[done:start])
                yield run[start:end]
                done = end
        yield from tokenizer.cut(run[done:])

    return cut
