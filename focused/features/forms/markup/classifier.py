"""Tells search forms from others with a logistic regression. models/forms/train.py fits it."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from focused.features.forms.markup.form import BUTTON_TYPES, CHOICE_TYPES, TEXT_TYPES, Form
from focused.features.forms.markup.safety import danger
from focused.features.forms.markup.wording import QUERY_NAMES, SEARCH, in_english

BIAS = "bias"
_WORD_VALUE = 0.4  # single words are many and rare, so they are held closer to zero than the form's shape
_WORDS_A_PLACE = 30


def is_searchable(form: Form, weights: Mapping[str, float] | None = None) -> bool:
    weights = weights or _trained()
    return weights[BIAS] + sum(weights.get(name, 0) * value for name, value in features(form).items()) > 0


@cache
def _trained() -> dict[str, float]:
    with files("focused.models").joinpath("forms/weights.npz").open("rb") as file, np.load(file) as arrays:
        return dict(zip(arrays["names"].tolist(), arrays["weights"].tolist(), strict=True))


def features(form: Form) -> dict[str, float]:
    boxes, choices = form.of_type(*TEXT_TYPES), form.of_type(*CHOICE_TYPES)
    places = {
        "form": form.hints,
        "text": form.text,
        "box": " ".join(f"{each.name} {each.label} {each.hints} {' '.join(each.values)}" for each in boxes),
        "choice": " ".join(f"{each.name} {each.label}" for each in choices),
        "button": " ".join(f"{each.name} {each.label} {each.hints}" for each in form.of_type(*BUTTON_TYPES)),
        "hidden": " ".join(each.name for each in form.of_type("hidden")),
    }
    words = {place: in_english(text) for place, text in places.items()}
    searching = [place for place, text in words.items() if SEARCH.search(text)]
    counts = Counter(each.type for each in form.fields)
    shape = [
        form.method,
        f"{min(len(boxes), 3)} boxes",
        f"{min(len(choices), 3)} choices",
        *(f"has {kind}" for kind in counts),
        *(f"search in {place}" for place in searching),
        *(f"search in {count + 1} places" for count in range(min(len(searching), 3))),
        *(["nothing to fill in"] if not boxes and not choices else []),
        *(["query name"] if any(each.name.lower() in QUERY_NAMES for each in boxes) else []),
        *(["danger"] if danger(form) else []),
    ]
    found = dict.fromkeys(shape, 1.0)
    for place, text in words.items():
        for word in list(dict.fromkeys(text.split()))[:_WORDS_A_PLACE]:
            found[f"{place}: {word}"] = found[f"any: {word}"] = _WORD_VALUE
    return found
