import pytest

from focused.service import events
from focused.service.events import Wanted, read_events
from tests.harness import BIRDS, TRAINS, Offline, html

PAGES = {
    "http://a.test/": html("Bird nest", BIRDS, "/train"),
    "http://a.test/train": html("Train", TRAINS, "/egg"),
    "http://a.test/egg": html("Bird egg", f"A bird lays an egg in its nest. {BIRDS[::2]} bird nest"),
}


@pytest.mark.parametrize("batch", [1, 250])
def test_the_cursor_goes_both_ways_and_past_what_is_filtered_out(store, monkeypatch, batch):
    monkeypatch.setattr(events, "_BATCH", batch)
    Offline(PAGES, store, keywords="bird,nest", seeds="http://a.test/").run()
    nest, train, egg = read_events(store)
    assert [each.url for each in (nest, train, egg)] == list(PAGES)
    assert list(read_events(store, after=nest.sequence)) == [train, egg]
    assert list(read_events(store, before=egg.sequence, newest_first=True)) == [train, nest]
    assert list(read_events(store, Wanted(relevant_only=True))) == [nest, egg]
    assert (
        list(read_events(store, Wanted(change="gone")))
        == list(read_events(store, Wanted(since=egg.at.timestamp() + 1)))
        == []
    )
