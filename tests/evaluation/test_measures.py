from focused.evaluation.measures import Spread, measure
from focused.evaluation.replay import ReplayResult

RELEVANT = {1, 2, 3, 4}


def test_a_worked_example():
    runs = [ReplayResult([1, 9, 2, 3], missing=2, cpu=0.004), ReplayResult([9, 1], cpu=0.006)]
    baseline = [ReplayResult([9, 8, 1, 2]), ReplayResult([9, 8, 7, 1])]
    standing = measure("mine", runs, baseline, RELEVANT, 4)
    assert standing.recall == Spread(0.5, 0.25, 0.75)
    assert standing.harvest_rate == Spread(0.625, 0.5, 0.75)
    assert [(point.pages, point.recall.mean) for point in standing.curve] == [
        (1, 0.125),
        (2, 0.25),
        (3, 0.375),
        (4, 0.5),
    ]
    assert (standing.fetched, standing.missing, standing.cpu_ms) == (3, 0.25, 2)
    assert standing.saved == 0.6  # 1 + 1 irrelevant fetches, against 2 + 3


def test_nothing_is_saved_against_a_baseline_that_found_nothing():
    assert measure("mine", [ReplayResult([1])], [ReplayResult([9])], RELEVANT, 1).saved is None
