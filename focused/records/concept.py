"""A concept of an ontology, as a topic sees it."""

from typing import NamedTuple


class Concept(NamedTuple):
    labels: list[str]  # in every language
    weight: float = 1.0  # 1 for the topic's own, and less with each step away
    relation: str = "same"  # to the topic: same, narrower, broader or related
