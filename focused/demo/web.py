"""Six magazines that link to one another, half in English and half in Chinese. One article in five is on birds.

As on real sites, many pages are lists: the front page, categories, tags and archives, all in several pages.
"""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from html import escape
from random import Random
from typing import NamedTuple

from focused.demo.server import Answer, Asked, Site
from focused.demo.subjects import CHINESE, ENGLISH, Subject

TOPIC = "birds"
_MAGAZINES = ("Field Notes", "山海杂志", "The Almanac", "博物周刊", "Long Reads", "每日知识")
_TAGS = (("Beginners", "入门"), ("History", "历史"), ("Photos", "图集"), ("Weekend", "周末"), ("Letters", "来信"))
_ARCHIVE, _NEXT, _MORE = ("Archive", "归档"), ("Next page", "下一页"), ("Read more", "阅读全文")
_ENTRIES_A_PAGE = 6
_FIRST_DAY = date(2024, 1, 1)


@dataclass(frozen=True)
class Article:
    magazine: int
    subject: str
    number: int

    @property
    def path(self) -> str:
        """Says nothing of the subject."""
        return f"/articles/{self.number * len(ENGLISH) + list(ENGLISH).index(self.subject)}"

    @property
    def title(self) -> str:
        return _language(self.magazine)[self.subject].titles[self.number]

    @property
    def published(self) -> date:
        return _FIRST_DAY + timedelta(Random(f"day {self}").randrange(365))

    @property
    def tag(self) -> int:
        return Random(f"tag {self}").randrange(len(_TAGS))

    @property
    def sentences(self) -> list[str]:
        first, *others = _language(self.magazine)[self.subject].sentences
        return [first.format(self.title), *Random(repr(self)).sample(others, 3)]


class ListPage(NamedTuple):
    title: str
    articles: list[Article]
    pages: list[str]  # the paths of all the pages of its list
    number: int  # from 0


class DemoWeb:
    def __init__(self) -> None:
        self.sites = [Site(partial(self._answer, magazine)) for magazine in range(len(_MAGAZINES))]
        self.articles = [
            Article(magazine, name, number)
            for magazine in range(len(_MAGAZINES))
            for name, subject in _language(magazine).items()
            for number in range(len(subject.titles))
        ]
        self._by_path = {(article.magazine, article.path): article for article in self.articles}
        self.lists = {
            (magazine, page.pages[page.number]): page
            for magazine in range(len(_MAGAZINES))
            for page in _lists(magazine, [article for article in self.articles if article.magazine == magazine])
        }
        self.served: list[Article | None] = []  # None for a list

    def close(self) -> None:
        for site in self.sites:
            site.close()

    def _answer(self, magazine: int, asked: Asked) -> Answer:
        if article := self._by_path.get((magazine, asked.path)):
            self.served.append(article)
            return Answer(self._article(article))
        if page := self.lists.get((magazine, asked.path)):
            self.served.append(None)
            return Answer(self._list(magazine, page))
        return Answer(status=404)

    def _article(self, article: Article) -> str:
        random = Random(repr(article))
        related = random.sample([other for other in self.articles if other.subject == article.subject], 2)
        others = [(self.sites[each.magazine].origin + each.path, each.title) for each in related]
        others += [
            (self.sites[each.magazine].origin + each.path, each.title) for each in random.sample(self.articles, 4)
        ]
        content = (
            f'<article class="post"><h1>{escape(article.title)}</h1>{_byline(article)}'
            f'<div class="post-content"><p>{escape(" ".join(article.sentences))}</p></div></article>'
        )
        return self._html(article.magazine, article.title, content, random.sample(others, len(others)))

    def _list(self, magazine: int, page: ListPage) -> str:
        entries = "".join(
            f'<article class="post-preview"><h2 class="post-title"><a href="{each.path}">{escape(each.title)}</a></h2>'
            f'{_byline(each)}<p class="excerpt">{escape(each.sentences[1])} …</p>'
            f'<a class="read-more" href="{each.path}">{_MORE[magazine % 2]}</a></article>'
            for each in page.articles
        )
        turns = [(path, str(number + 1)) for number, path in enumerate(page.pages) if abs(number - page.number) == 1]
        turns += [(path, _NEXT[magazine % 2]) for path in page.pages[page.number + 1 :][:1]]
        pager = f'<nav class="pagination">{_links(turns)}</nav>'
        return self._html(
            magazine, page.title, f'<h1>{page.title}</h1><div class="post-list">{entries}</div>{pager}', []
        )

    def _html(self, magazine: int, title: str, content: str, related: list[tuple[str, str]]) -> str:
        menu = [("/", _MAGAZINES[magazine]), ("/archive/", _ARCHIVE[magazine % 2])]
        tags = [(f"/tag/{names[0].lower()}/", names[magazine % 2]) for names in _TAGS]
        friends = [(f"{site.origin}/", name) for site, name in zip(self.sites, _MAGAZINES, strict=True)]
        return (
            f'<!doctype html><html lang="{"zh" if magazine % 2 else "en"}"><title>{escape(title)}</title>'
            f"<nav>{_links(menu)}</nav><main>{content}</main>"
            f'<aside><div class="related">{_links(related)}</div><div class="tag-cloud">{_links(tags)}</div></aside>'
            f"<footer>{_links(friends)}</footer></html>"
        )


def _lists(magazine: int, articles: list[Article]) -> list[ListPage]:
    newest = sorted(articles, key=lambda article: article.published, reverse=True)
    whole = {"/": (_MAGAZINES[magazine], newest), "/archive/": (_ARCHIVE[magazine % 2], newest[::-1])}
    for name, subject in _language(magazine).items():
        whole[_category_path(name)] = subject.section, [each for each in newest if each.subject == name]
    for tag, names in enumerate(_TAGS):
        whole[f"/tag/{names[0].lower()}/"] = names[magazine % 2], [each for each in newest if each.tag == tag]
    found = []
    for path, (title, listed) in whole.items():
        parts = [listed[start : start + _ENTRIES_A_PAGE] for start in range(0, len(listed), _ENTRIES_A_PAGE)]
        paths = [path, *(f"{path}page/{number}/" for number in range(2, len(parts) + 1))]
        found += [ListPage(title, part, paths, number) for number, part in enumerate(parts)]
    return found


def _language(magazine: int) -> dict[str, Subject]:
    return CHINESE if magazine % 2 else ENGLISH


def _category_path(subject: str) -> str:
    return f"/category/{list(ENGLISH).index(subject) + 1}/"


def _byline(article: Article) -> str:
    section, tag = _language(article.magazine)[article.subject].section, _TAGS[article.tag]
    return (
        f'<div class="post-meta"><time datetime="{article.published}">{article.published}</time> '
        f'<a rel="category" href="{_category_path(article.subject)}">{section}</a> '
        f'<a rel="tag" href="/tag/{tag[0].lower()}/">{tag[article.magazine % 2]}</a></div>'
    )


def _links(links: list[tuple[str, str]]) -> str:
    return "<ul>" + "".join(f'<li><a href="{url}">{escape(text)}</a></li>' for url, text in links) + "</ul>"
