"""The strategies that have a short name."""

from inspect import signature

from pydantic import ValidationError, validate_call

from focused.records.errors import FocusedError
from focused.records.plugins import load_plugin
from focused.strategies.base import Strategy
from focused.topics.topic import Topic

STRATEGIES = {
    "learning": "focused.strategies.learning.Learning",
    "breadth-first": "focused.strategies.breadth_first.BreadthFirst",
    "depth-first": "focused.strategies.depth_first.DepthFirst",
    "best-first": "focused.strategies.best_first.BestFirst",
    "fish": "focused.strategies.fish.Fish",
    "shark": "focused.strategies.shark.Shark",
    "importance": "focused.strategies.importance.Importance",
    "pagerank": "focused.strategies.pagerank.PageRank",
    "distiller": "focused.strategies.distiller.Distiller",
    "intelligent": "focused.strategies.intelligent.Intelligent",
    "infospiders": "focused.strategies.infospiders.InfoSpiders",
    "annealing": "focused.strategies.annealing.Annealing",
    "genetic": "focused.strategies.genetic.Genetic",
    "hmm": "focused.strategies.hmm.Hmm",
    "q-learning": "focused.strategies.q_learning.QLearning",
    "rough-sets": "focused.strategies.rough_sets.RoughSets",
    "ontology": "focused.strategies.ontology.Ontology",
}


def make_strategy(topic: Topic) -> Strategy:
    """Options are checked against the annotations of the strategy's constructor."""
    kind = load_plugin(topic.strategy, STRATEGIES, Strategy)  # type: ignore[type-abstract]
    known = list(signature(kind).parameters)
    for option in topic.strategy_options.keys() - known:
        raise FocusedError(
            f"the strategy {topic.strategy} has no option {option!r}; it has {', '.join(known) or 'none'}"
        )
    try:
        strategy = kind.__new__(kind)
        validate_call(config={"arbitrary_types_allowed": True})(kind.__init__)(strategy, **topic.strategy_options)
    except ValidationError as error:
        first = error.errors()[0]
        raise FocusedError(f"strategy_options: {first['loc'][0]}: {first['msg']}") from None
    except (TypeError, ValueError) as error:
        raise FocusedError(f"cannot make the strategy {topic.strategy}: {error}") from None
    return strategy
