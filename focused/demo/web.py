"""Six magazines that link to one another, half in English and half in Chinese. One article in five is on birds."""

from dataclasses import dataclass
from functools import partial
from html import escape
from random import Random

from focused.demo.server import Answer, Asked, Site
from focused.demo.subjects import CHINESE, ENGLISH, Subject

TOPIC = "birds"
_MAGAZINES = ("Field Notes", "山海杂志", "The Almanac", "博物周刊", "Long Reads", "每日知识")


@dataclass(frozen=True)
class Article:
    magazine: int
    subject: str
    number: int

    @property
    def path(self) -> str:
        """Says nothing of the subject."""
        return f"/articles/{self.number * len(ENGLISH) + list(ENGLISH).index(self.subject)}"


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
        self.served: list[Article | None] = []  # None for a front page

    def close(self) -> None:
        for site in self.sites:
            site.close()

    def _answer(self, magazine: int, asked: Asked) -> Answer:
        article = self._by_path.get((magazine, asked.path))
        if article is None and asked.path != "/":
            return Answer(status=404)
        self.served.append(article)
        return Answer(self._article(article) if article else self._front_page(magazine))

    def _front_page(self, magazine: int) -> str:
        own = [article for article in self.articles if article.magazine == magazine and article.number < 2]
        return _html(magazine, _MAGAZINES[magazine], self._list(Random(magazine).sample(own, len(own))))

    def _article(self, article: Article) -> str:
        random, subject = Random(repr(article)), _language(article.magazine)[article.subject]
        title = subject.titles[article.number]
        sentences = [subject.sentences[0].format(title), *random.sample(subject.sentences[1:], 3)]
        related = random.sample([other for other in self.articles if other.subject == article.subject], 4)
        popular = random.sample(self.articles, 6)
        content = f"<p>{escape(' '.join(sentences))}</p>"
        return _html(article.magazine, title, content, self._list(random.sample(related + popular, 10)))

    def _list(self, articles: list[Article]) -> str:
        rows = []
        for article in articles:
            subject, url = (
                _language(article.magazine)[article.subject],
                self.sites[article.magazine].origin + article.path,
            )
            rows.append(f'<li><a href="{url}">{escape(subject.titles[article.number])} · {subject.section}</a></li>')
        return f"<ul>{''.join(rows)}</ul>"


def _language(magazine: int) -> dict[str, Subject]:
    return CHINESE if magazine % 2 else ENGLISH


def _html(magazine: int, title: str, content: str, aside: str = "") -> str:
    return (
        f'<!doctype html><html lang="{"zh" if magazine % 2 else "en"}"><title>{escape(title)}</title>'
        f'<nav><a href="/">{_MAGAZINES[magazine]}</a></nav>'
        f"<main><h1>{escape(title)}</h1>{content}</main><aside>{aside}</aside></html>"
    )
