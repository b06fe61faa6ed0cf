from tests.harness import BIRDS, TRAINS, html


def test_search(fill, focused, address, engine):
    fill({"http://a.org/": html("Heron \x1b[2J[bold]", BIRDS), "http://b.org/": html("Train", TRAINS)})

    def search(*arguments):
        return focused("search", "--store", address, *arguments)

    (row,) = search("bright", "plumage", "--json").ok().rows()
    assert row["url"] == "http://a.org/" and row["score"] > 0
    assert [row["snippet"][start:end] for start, end in row["highlights"]] == ["plumage", "bright"]
    shown = search("plumage").ok().out
    assert "[bold]" in shown and "\x1b" not in shown
    assert "No page matches" in search("plumage", "--site", "b.org").ok().err
    assert "Indexed 2 pages" in search("--rebuild").ok().err
    search("plumage", "--since", "soon").refused("soon", "not a date")
    search().refused("give a query")
