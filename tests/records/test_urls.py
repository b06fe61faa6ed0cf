import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused.records.urls import fingerprint, host_of, normalise, resolve

pieces = st.lists(st.sampled_from([*"ab/.?&=#;%", "%7E", "%2f", "%2e", "鸟", " ", "utm_source=x", ";jsessionid=1"]))
urls = pieces.map(lambda parts: resolve("http://example.org/" + "".join(parts)))


@given(urls)
def test_resolving_is_idempotent(url):
    assert resolve(url) == url


@given(urls)
def test_a_fragment_or_a_tracker_never_changes_the_key(url):
    tracked = url + ("&" if "?" in url else "?") + "utm_medium=mail"
    assert fingerprint(url + "#top") == fingerprint(url) == fingerprint(tracked)


@given(st.text())
def test_any_reference_gives_a_web_url_or_nothing(reference):
    url = resolve(reference, "http://example.org/a/")
    assert url is None or (url.isascii() and host_of(url) and normalise(url).startswith("http"))


@pytest.mark.parametrize("other", ["/a;jsessionid=9?x=1&y=2", "/a?y=2&x=1", "/%61?x=1&y=2&gclid=7"])
def test_spellings_of_one_page(other):
    assert fingerprint(f"http://example.org{other}") == fingerprint("http://example.org/a?x=1&y=2")


def test_different_requests_have_different_keys():
    paths = ["/item/7", "/item/7/", "/item/7?123", "/item/7?ref=v2", "/Item/7", "/item%2F7"]
    keys = [fingerprint(f"http://example.org{path}") for path in paths]
    keys += [fingerprint("http://example.org/item/7", "POST", body) for body in (b"a", b"b")]
    assert len(set(keys)) == len(keys)


def test_a_query_is_written_in_the_pages_encoding():
    assert resolve("/鸟?q=鸟", "http://example.org/", "gb18030") == "http://example.org/%E9%B8%9F?q=%C4%F1"


@pytest.mark.parametrize(
    ("url", "host"),
    [
        ("https://a.b.example.co.uk/", "example.co.uk"),
        ("http://one.github.io/", "one.github.io"),
        ("http://127.0.0.1:81/", "127.0.0.1:81"),
        ("http://[::1]:81/", "[::1]:81"),
    ],
)
def test_hosts(url, host):
    assert host_of(url) == host
