import pytest

from focused.frontier.dispatch import Dispatch
from focused.frontier.lane import Lane
from focused.records.entry import Entry
from focused.records.priority import Priority, Tier
from focused.topics.options import Options


def worker(scores, **options):
    """It has one host for each score."""
    dispatch = Dispatch(Options(**options), lambda: 100.0)
    lane = dispatch.frontier.lanes["birds"] = Lane()
    lane.may_wait, dispatch.lowest_rank = True, 3
    links = [(Entry.of(f"http://h{i}.test/"), Priority(Tier.LINK, score)) for i, score in enumerate(scores)]
    dispatch.frontier.offer("birds", links)
    return dispatch


@pytest.mark.parametrize(
    ("others", "focus", "waits"),
    [
        ([0.9], 0.3, True),
        ([0.4, 0.3], 0.3, False),
        ([0.4, 0.3, 0.25], 0.3, True),
        ([0.4, 0.3, 0.2], 0.3, False),
        ([0.4, 0.3, 0.1, 0.1], 0.3, False),
        ([0.9, 0.9, 0.9], 0, False),
    ],
)
def test_a_worker_waits_for_one_far_better_link_or_many_better_ones(others, focus, waits):
    ours = worker([0.2], focus=focus)
    ours.others_best = worker(others).best_soon()
    assert (ours.next() is None) == waits


def test_better_links_on_resting_hosts_do_not_add_up():
    ours, theirs = worker([0.2]), worker([0.4, 0.35, 0.3, 0.25], delay=1)
    for name in ("h0.test", "h1.test", "h2.test"):
        theirs.frontier.hosts[name].ended_at = 99.5
    ours.others_best = theirs.best_soon()
    assert ours.others_best == {"birds": [0.4, 0.25]}
    assert ours.next() is not None


def test_nobody_waits_for_links_that_their_worker_has_no_room_for():
    ours, theirs = worker([0.2]), worker([0.4, 0.35, 0.3, 0.25], concurrency=1)
    theirs.next()
    ours.others_best = theirs.best_soon()
    assert ours.next() is not None
