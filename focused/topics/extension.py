"""The base of the fields that a feature adds to a topic."""

from pathlib import Path
from typing import Any, Self, cast

from pydantic import BaseModel


class FeatureFields(BaseModel):
    """Each is a field of the topic file, a flag and a spider argument. Editing one judges no page again."""

    @classmethod
    def of(cls, topic: BaseModel) -> Self:
        """The topic itself, which inherits from this class."""
        return cast(Self, topic)

    @staticmethod
    def locate_files(values: dict[str, Any], folder: Path) -> None:
        """Make the paths among a topic file's values absolute."""

    def check(self) -> None:
        """Raise FocusedError for what would otherwise come up in the crawl."""

    def starting_points(self) -> list[str]:
        """The URLs from which a crawl can start without seeds."""
        return []
