"""The languages that a topic is written in, which are those of the translations worth fetching."""

import re
from collections.abc import Collection, Iterable

from focused.language.folding import HAN
from focused.language.summary import language
from focused.records.page import Example

# A keyword is too short to tell more than its script, so each script stands for its most written language.
_SCRIPTS = {
    "ja": "\u3040-\u30ff",
    "ko": "\uac00-\ud7af",
    "zh": HAN,
    "ru": "\u0400-\u04ff",
    "ar": "\u0600-\u06ff",
    "el": "\u0370-\u03ff",
    "he": "\u0590-\u05ff",
    "hi": "\u0900-\u097f",
    "th": "\u0e00-\u0e7f",
    "en": "A-Za-z",
}
_CODES = "ar|bg|ca|cs|da|de|el|en|es|fa|fi|fr|he|hi|hr|hu|id|it|ja|ko|nb|nl|pl|pt|ro|ru|sk|sv|th|tr|uk|vi|zh"
# As the first label of the host, a folder, the part before a file's ending, or a parameter.
_NAMED = re.compile(
    rf"(?:/|\.(?=[\w-]+\.\w+$)|[?&](?:lang(?:uage)?|hl|locale)=)({_CODES})(?:[-_][a-z]{{2,4}})?(?=[/.&]|$)", re.I
)


def topic_languages(words: Iterable[str], examples: Iterable[Example]) -> frozenset[str]:
    """ISO 639-1 codes."""
    found = {
        next((code for code, script in _SCRIPTS.items() if re.search(f"[{script}]", word)), None) for word in words
    }
    found |= {language(example.text) for example in examples if example.relevant and example.text}
    return frozenset(filter(None, found))


def is_in_other_language(url: str, wanted: Collection[str]) -> bool:
    """A guess from the address: /it/ may be about computers."""
    named = {code.lower() for code in _NAMED.findall(url)}
    return bool(named) and named.isdisjoint(wanted)
