"""The item that every page becomes."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

from focused.records.page import Analysis


@dataclass
class PageItem:
    """The fields are what `-O` writes. The links travel in `analysis`, which is no field."""

    url: str
    title: str
    text: str
    score: float = 0.0
    relevant: bool = False
    topics: list[str] = field(default_factory=list)  # those that it is relevant to
    truncated: bool = False

    if TYPE_CHECKING:
        analysis: Analysis = field(init=False)

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        item = cls(analysis.page.url, analysis.page.title, analysis.page.text, truncated=analysis.page.truncated)
        item.analysis = analysis
        return item
