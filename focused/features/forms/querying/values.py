"""What may go into each field of a form: the topic's value sets, the form's own options, and words."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from focused.features.forms.markup.form import CHOICE_TYPES, TEXT_TYPES, Field, Form, Option
from focused.features.forms.markup.safety import is_safe_choice
from focused.features.forms.markup.wording import QUERY_NAMES, SEARCH, in_english
from focused.language.folding import HAS_HAN, fold
from focused.language.segmenter import Segmenter

_OPTIONS_A_FIELD = 300
_LEAST_LIKENESS, _LEAST_SPELLING = 0.5, 0.85
_LABEL_SEPARATOR = re.compile(r"[,;|，、；]")
_DISPLAY = re.compile(r"sort|\border ?by|per ?page|page ?size|\blimit\b|\bview\b|display|format")
# The form's own value weighs 1.
_ON_TOPIC, _OFF_TOPIC, _BLANK = 1.2, 0.3, 1.1


class Value(NamedTuple):
    text: str | None  # None leaves the field as it is
    weight: float
    is_wanted: bool = False  # it says something about the topic, so it makes a query by itself


@dataclass(slots=True)
class Slots:
    """The values for each field by its name, apart from the box that takes free text."""

    box: str | None
    values: dict[str, list[Value]]

    def blank_box(self) -> list[Value]:
        """Where other fields say what is wanted, to add no word is the widest query."""
        return [Value("", _BLANK)] if any(each.is_wanted for some in self.values.values() for each in some) else []


def slots_of(form: Form, sets: Mapping[str, list[str]], words: Sequence[str], segmenter: Segmenter) -> Slots:
    topic_terms = [terms for word in words if (terms := set(segmenter.terms(word)))]
    values: dict[str, list[Value]] = {}
    free: list[Field] = []
    for field in form.of_type(*TEXT_TYPES, *CHOICE_TYPES):
        if not field.name:
            continue
        wanted = _value_set(field, sets, segmenter)
        if field.type in CHOICE_TYPES:
            values[field.name] = _choices(field, wanted, topic_terms, segmenter)
        elif wanted:
            values[field.name] = [Value(text, 1, True) for text in wanted if form.can_send(text)]
        elif field.type in ("text", "search"):
            free.append(field)
    box = max(free, key=_takes_free_text, default=None)
    if box and not _takes_free_text(box) and any(each.name in values for each in form.of_type(*TEXT_TYPES)):
        box = None  # the user has named this form's boxes, and this is just another
    return Slots(box.name if box else None, {name: some for name, some in values.items() if some})


def _takes_free_text(field: Field) -> int:
    words = in_english(f"{field.name} {field.label} {field.hints} {field.type}")
    is_query = field.name.lower() in QUERY_NAMES or bool(SEARCH.search(words))
    return 2 * is_query + bool(re.search(r"title|subject|topic|text|word", words))


def _value_set(field: Field, sets: Mapping[str, list[str]], segmenter: Segmenter) -> list[str]:
    """The set whose label is most like the field's label, or else its name."""
    shown = [field.label, field.options[0].label if field.options and not field.options[0].value else ""]
    texts = [*shown, re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", field.name)]
    scored = [
        (_likeness(label, text, segmenter), values)
        for text in filter(None, texts)
        for labels, values in sets.items()
        for label in _LABEL_SEPARATOR.split(labels)
    ]
    likeness, values = max(scored, key=lambda pair: pair[0], default=(0, []))
    return values if likeness >= _LEAST_LIKENESS else []


def _likeness(label: str, text: str, segmenter: Segmenter) -> float:
    """From 0.5 where the text has all the label's words among others, to 1 where it has no other."""
    ours, theirs = (segmenter.terms(each) or segmenter.words(each) for each in (label, text))
    if not ours or not theirs:
        return 0
    first, second = "".join(ours), "".join(theirs)
    if set(ours) <= set(theirs) or (HAS_HAN.search(first) and first in second):
        return 0.5 + 0.5 * len(first) / len(second)
    spelling = SequenceMatcher(None, first, second).ratio()
    return spelling if spelling >= _LEAST_SPELLING else 0


def _choices(field: Field, wanted: list[str], topic_terms: list[set[str]], segmenter: Segmenter) -> list[Value]:
    options = [option for option in field.options if option.value and is_safe_choice(option)]
    if named := [option for text in wanted if (option := _option_named(text, options, segmenter))]:
        return [Value(option.value, 1, True) for option in dict.fromkeys(named)]
    if _DISPLAY.search(in_english(f"{field.name} {field.label}")):
        return []
    values = []
    for option in options:
        terms = set(segmenter.terms(option.label))
        if any(phrase <= terms for phrase in topic_terms):
            values.append(Value(option.value, _ON_TOPIC, True))
        elif option.value not in field.values:
            values.append(Value(option.value, _OFF_TOPIC))
    return sorted([Value(None, 1), *values], key=lambda value: -value.weight)[:_OPTIONS_A_FIELD]


def _option_named(text: str, options: list[Option], segmenter: Segmenter) -> Option | None:
    """Its label may say more, as in "China (120)", but not be spelled otherwise: Austria is not Australia."""
    folded, words = fold(text), segmenter.words(text)
    if exact := [option for option in options if folded in (fold(option.label), fold(option.value))]:
        return exact[0]
    holding = [option for option in options if words and set(words) <= set(segmenter.words(option.label))]
    return min(holding, key=lambda option: len(option.label), default=None)
