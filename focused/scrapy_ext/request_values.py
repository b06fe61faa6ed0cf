"""The values in a request's `meta` and `cb_kwargs`, as JSON that gives the same types back."""

import sys
from base64 import b64decode, b64encode
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from itemadapter import ItemAdapter

_TYPE = "__type__"
_PARSERS: dict[str, Callable[[Any], Any]] = {
    "bytes": b64decode,
    "Decimal": Decimal,
    "datetime": datetime.fromisoformat,
    "date": date.fromisoformat,
    "tuple": tuple,
    "set": set,
    "dict": dict,  # from pairs, where its keys are not all texts
}


def encode(value: Any) -> Any:
    """Raises TypeError for what cannot be stored."""
    kind = type(value)
    if value is None or kind in (str, int, float, bool):
        return value
    if kind is list:
        return list(map(encode, value))
    if kind is dict and all(type(key) is str and key != _TYPE for key in value):
        return {key: encode(each) for key, each in value.items()}
    if kind in (dict, tuple, set):
        return {_TYPE: kind.__name__, "value": list(map(encode, value.items() if kind is dict else value))}
    if kind in (bytes, Decimal, datetime, date):
        return {_TYPE: kind.__name__, "value": b64encode(value).decode() if kind is bytes else str(value)}
    is_importable = getattr(sys.modules.get(kind.__module__), kind.__qualname__, None) is kind
    if ItemAdapter.is_item(value) and is_importable and not isinstance(value, dict):
        return {_TYPE: f"{kind.__module__}:{kind.__qualname__}", "value": encode(dict(ItemAdapter(value)))}
    raise TypeError(kind.__name__)


def decode(value: dict[str, Any]) -> Any:
    """As json's `object_hook`."""
    if _TYPE not in value:
        return value
    if value[_TYPE] in _PARSERS:
        return _PARSERS[value[_TYPE]](value["value"])
    # The dictionary may have come from a page, so nothing is imported for it.
    module, _, name = str(value[_TYPE]).partition(":")
    kind = getattr(sys.modules.get(module), name, None)
    return kind(**value["value"]) if isinstance(kind, type) and ItemAdapter.is_item_class(kind) else value


def can_be_stored(value: Any) -> bool:
    try:
        encode(value)
    except (TypeError, RecursionError):
        return False
    return True
