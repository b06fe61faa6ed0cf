"""The fields and options of all features, as base classes."""

from typing import TYPE_CHECKING

from pydantic import BaseModel

from focused.records.feature import parts
from focused.topics.extension import FeatureFields


def added_fields(topic: BaseModel) -> list[FeatureFields]:
    """Each feature's fields by themselves."""
    return [
        model.model_construct(**{name: getattr(topic, name) for name in model.model_fields})
        for model in parts("fields")
    ]


if TYPE_CHECKING:

    class AddedFields(BaseModel): ...

    class AddedOptions(BaseModel): ...

else:
    AddedFields = type("AddedFields", tuple(parts("fields")[::-1]), {"__module__": __name__})
    AddedOptions = type("AddedOptions", tuple(parts("options")[::-1]), {"__module__": __name__})
