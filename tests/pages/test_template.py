from dataclasses import replace

import pytest

from focused.pages.template import SiteTemplate, learn, pack_rules
from tests.documents import read
from tests.sites import ABOUT, STANDARD, notice, paragraphs, sentence


def pages_of(htmls, folder=""):
    """As if the one-page model had kept everything."""
    pages = [read(html, f"http://a.test/{folder}{n}.html") for n, html in enumerate(htmls)]
    return [replace(page, blocks=[each._replace(likelihood=80) for each in page.blocks]) for page in pages]


def fitted(pages):
    template = learn(pages)
    return [template.fit(page).text for page in pages]


def test_a_sidebar_goes_and_the_rest_stays():
    pages = pages_of(map(notice, range(5)))
    assert all(ABOUT[0] in page.text for page in pages)
    for n, text in enumerate(fitted(pages)):
        assert text.split("\n")[-2:] == [sentence(n), sentence(n + 1000)]


def test_a_page_follows_a_template_that_has_changed_its_mind():
    pages = pages_of(map(notice, range(5)))
    assert SiteTemplate().fit(learn(pages).fit(pages[0])) == pages[0]


@pytest.mark.parametrize(
    "shape",
    [
        "{own}<p>{same}</p>",
        "<p>{same}</p>{own}",
        "{own}<p class='legal-text'>{same}</p>",
        "{own}<div class='note'><p>{same}</p></div>",
        "{own}<div class='note'><p>{same}</p></div>{own}",
    ],
)
def test_a_standard_paragraph_or_admonition_stays(shape):
    pages = pages_of(notice(n, shape.format(own=paragraphs(sentence(n)), same=STANDARD)) for n in range(8))
    assert all(STANDARD in text and ABOUT[0] not in text for text in fitted(pages))


@pytest.mark.parametrize("values", [["It costs $9.99."], ["Applications are open.", "Applications have closed."]])
def test_a_price_or_a_status_in_a_box_of_its_own_stays(values):
    boxes = [f"<div class='c'><p>{values[n % len(values)]}</p></div>" for n in range(10)]
    pages = pages_of(notice(n, after=box + f"<div class='d'><p>{STANDARD}</p></div>") for n, box in enumerate(boxes))
    for text in fitted(pages):
        assert any(value in text for value in values)


@pytest.mark.parametrize("stamp", ["", "Generated on 2024-03-05 10:00:{n:02}", "Visitor {n}"])
def test_copies_teach_nothing(stamp):
    pages = pages_of(notice(0, after=f"<div class='c'>{stamp.format(n=n)}</div>") for n in range(10))
    assert fitted(pages) == [page.text for page in pages]


def test_translations_of_the_frame_alone_teach_nothing():
    pages = pages_of(notice(0, after=f"<div class='c'><p>{sentence(n + 50, 20)}</p></div>") for n in range(10))
    assert all(sentence(0) in text for text in fitted(pages))


def test_an_excerpt_on_ten_lists_stays():
    def entry(n):
        return f"<article class='post'><h2><a href='/{n}.html'>Post {n}</a></h2><p>{sentence(n)}</p></article>"

    lists = pages_of((notice(n + 50, "".join(map(entry, [0, *range(n + 1, n + 6)]))) for n in range(10)), "tag/")
    pages = [*pages_of(map(notice, range(5))), *lists]
    texts = fitted(pages)
    assert sentence(0) in texts[0]
    assert [sentence(0) in text for text in texts[5:]] == [sentence(0) in page.text for page in lists] == [True] * 10


def test_each_site_of_a_host_has_its_own():
    abouts = {"a/": ABOUT, "b/": [STANDARD], "c/": [sentence(99, 20)]}
    pages = [
        page
        for start, (folder, about) in enumerate(abouts.items())
        for page in pages_of((notice(10 * start + n, about=about) for n in range(4)), folder)
    ]
    assert not any(about[0] in text for text in fitted(pages) for about in abouts.values())


def test_selectors_overrule_it():
    template = learn(pages_of(map(notice, range(5))))
    assert ABOUT[0] in template.fit(read(notice(0), content=[".a", ".b"])).text
    assert sentence(0) not in template.fit(read(notice(0), exclude=[".a p"])).text


def test_it_rescues_what_stands_where_the_content_does():
    pages = pages_of(map(notice, range(8)))
    blocks = [each._replace(likelihood=20) if each.text == sentence(0) else each for each in pages[0].blocks]
    pages[0] = replace(pages[0], blocks=blocks)
    assert sentence(0) not in pages[0].text and sentence(0) in fitted(pages)[0]


def test_its_size_is_bounded():
    pages = pages_of(notice(n, about=[f"Line {line}" for line in range(2500)]) for n in range(3))
    assert 4000 < len(pack_rules(learn(pages).rules)) <= 8000
