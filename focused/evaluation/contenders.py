"""Strategies as users name them: `shark`, or with options, `shark:delta=0.3:beta=0.5`."""

import re
from collections.abc import Sequence
from dataclasses import replace

from focused.evaluation.replay import Trial
from focused.records.errors import FocusedError
from focused.strategies.registry import STRATEGIES, make_strategy
from focused.topics.topic import Topic

BASELINE = "best-first"


def contenders(typed: Sequence[str], topic: Topic) -> list[str]:
    """Those named, or else all and the topic's own; always with the baseline. A mistake is named before any runs."""
    names = [name.strip() for each in typed for name in re.split(r"[,;，、；]", each) if name.strip()]
    names = [name.lower() if name.lower() in STRATEGIES else name for name in names]
    names = list(dict.fromkeys([*(names or [*STRATEGIES, topic.strategy]), BASELINE]))
    for name in names:
        make_strategy(_steered(topic, name))
    return names


def entered(trial: Trial, contender: str) -> Trial:
    return replace(trial, topic=_steered(trial.topic, contender))


def _steered(topic: Topic, contender: str) -> Topic:
    """The topic's own strategy keeps its options. Its least score would mean something else to each strategy."""
    name, *pairs = re.split(r":(?=\w+=)", contender)
    if "=" in name:
        raise FocusedError(
            f"cannot read {contender!r}: write a strategy with options as NAME:OPTION=VALUE:OPTION=VALUE"
        )
    options = (topic.strategy_options if name == topic.strategy else {}) | dict(pair.split("=", 1) for pair in pairs)
    return topic.model_copy(update={"strategy": name, "strategy_options": options, "min_link_score": 0})
