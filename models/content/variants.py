"""Training pages made from real ones.

The samples are mostly shops, news sites and blogs with telling class names, and few are as plain as a list of notices
or a directory. So a real page's furniture is also shown around other content, with and without its class names. Lists
and articles are made of the same parts, so that only their order tells them apart.
"""

from collections.abc import Iterator
from html import escape
from random import Random
from zlib import crc32

import numpy as np

from focused.pages.html.declared import Declared
from focused.pages.html.hints import HINTS, describe
from models.content.samples import FOLDS, Saved, walk_of

Parts = list[tuple[str, bool]]  # HTML, and whether it is content
DATES = ["2021-03-04", "03-04", "[2019/11/20]", "March 4, 2021", "2021年3月4日", "04-Mar-2021 10:22", "3 hours ago"]


def stripped(page: Saved, keeps_tags: bool = True) -> Saved:
    """Without class names, and without what it declares beyond its title."""
    boxes = [page.boxes[0]]
    for parent, name, _, _, start, end in page.boxes[1:]:
        tag, step, hints = describe(name.partition(".")[0], None, None, None)
        boxes.append((parent, tag, crc32(step, boxes[parent][2]), hints * keeps_tags, start, end))
    return page._replace(boxes=boxes, declared=Declared(page.declared.title))


def spliced(page: Saved, start: int, end: int, parts: Parts) -> Saved:
    """The parts take the place of these blocks."""
    holders = [place for place, box in enumerate(page.boxes) if box[4] <= start and end <= box[5]]
    blocks, labels, added = page.blocks[:start], [*page.labels[:start]], []
    for html, is_content in parts:
        walk, first = walk_of(page.url, f"<div>{html}</div>"), len(page.boxes) + len(added) - 2
        signatures = {1: page.boxes[holders[-1]][2]}
        for place, (parent, name, _, hints, begins, ends) in enumerate(walk.boxes[2:], 2):
            signatures[place] = crc32(name.encode(), signatures[parent])
            above = first + parent if parent > 1 else holders[-1]
            added.append((above, name, signatures[place], hints, len(blocks) + begins, len(blocks) + ends))
        blocks += [(*block[:6], first + block[6], *block[7:]) for block in walk.writer.blocks]
        labels += [is_content] * len(walk.writer.blocks)
    shift, boxes = len(blocks) - end, []
    for *rest, begins, ends in page.boxes:
        begins = begins if begins <= start else max(begins, end) + shift
        boxes.append((*rest, begins, max(begins, ends + shift if ends >= end else min(ends, start))))
    labels = np.array([*labels, *page.labels[end:]], bool)
    return page._replace(blocks=blocks + page.blocks[end:], boxes=boxes + added, labels=labels)


class Maker:
    """Takes its words from the pages of one fold."""

    def __init__(self, pages: list[Saved], seed: int) -> None:
        self.random, self.stock = Random(seed), {True: ([], [], []), False: ([], [], [])}
        self.codes = [escape(block[1][:400]) for page in pages for block in page.blocks if block[0] == "code"]
        for page in pages:
            titles, labels, paragraphs = self.stock[is_chinese(page)]
            for (kind, text, *_, linked, _), is_content in zip(page.blocks, page.labels, strict=True):
                size = len(text.encode())
                if is_content and kind == "paragraph" and 80 < size < 900:
                    paragraphs.append(escape(text))
                elif (kind == "heading" or linked) and 3 < size < 110:
                    (titles if size > 24 else labels).append(escape(text))

    def variants(self, page: Saved) -> Iterator[Saved]:
        self.titles, self.labels, self.paragraphs = self.stock[is_chinese(page) or self.chance(0.25)]
        for page_type, (title, parts) in ("list", self.listing()), ("article", self.article()):
            site = self.random.choice(self.labels)
            title = self.random.choice([f"{title} - {site}", f"{title}_{site}", title, title, site, ""])
            made = spliced(*self.frame(page), parts)
            made = made._replace(file="made", page_type=page_type, declared=Declared(title))
            yield stripped(made, self.chance(0.5)) if self.chance(0.5) else made

    def frame(self, page: Saved) -> tuple[Saved, int, int]:
        """The page, and the blocks that make way: its headline, content and comments, and at times much more."""
        kept, count = page.labels.nonzero()[0], len(page.blocks)
        start, end = min(kept[0], page.layout().headline), kept[-1] + 1
        end = max([end, *(box[5] for box in page.boxes if box[3] & HINTS["comment"])])
        if self.chance(0.5):
            start, end = min(start, self.random.choice([0, 3, 15])), max(end, count - self.random.choice([0, 2, 8]))
        return page, start, end

    def listing(self) -> tuple[str, Parts]:
        title = self.random.choice(self.labels if self.chance(0.8) else self.titles)
        parts = [(self.menu(), False), *[(self.headline(title), True)] * self.chance(0.8)]
        parts += [(f"<p>{self.random.choice(self.paragraphs)[:100]}</p>", True)] * self.chance(0.15)
        parts += [(self.entries(int(2 * 30 ** self.random.random()), self.random.choice([1, 1, 1, 1, 2, 4])), True)]
        if self.chance(0.2):
            parts[-1] = self.whole_posts(), True
        pager = " ".join(self.link(label) for label in ("2", "3", self.random.choice(["Next", "下一页"])))
        return title, parts + [(pager, False)] * self.chance(0.4)

    def article(self) -> tuple[str, Parts]:
        title, choice = self.random.choice(self.titles if self.chance(0.8) else self.labels), self.random.choice
        paragraphs = self.random.sample(self.paragraphs, choice([1, 1, 2, 2, 3, 4, 8]))
        if self.chance(0.25):
            return self.reference()
        if self.chance(0.15):  # a notice of one line
            paragraphs = [choice(self.titles) + choice(".。")]
        parts = [(self.menu(), False), *[(self.headline(title), True)] * self.chance(0.8)]
        parts += [(f"{choice(DATES)} {choice(self.labels)}", False)] * self.chance(0.5)
        if len(paragraphs) > 2 and self.chance(0.2):
            parts += [("".join(f"<li>{self.link(choice(self.titles))}" for _ in range(choice([3, 6, 12]))), False)]
        body = choice(["<p>", "<p>", "<p>", "<br><br>", "</div><div>"]).join(["", *paragraphs])
        parts += [(f"<div>{body}</div>", True)]
        if self.chance(0.6):
            heading = f"<{(tag := choice(['h2', 'h3', 'div']))}>{choice(self.labels)}</{tag}>" * self.chance(0.8)
            parts += [(heading + self.entries(choice([2, 4, 6, 10, 20]), 1), False)]
        return title, parts

    def menu(self) -> str:
        def part() -> str:
            return (
                f"<nav><ul>{''.join(f'<li>{self.link(self.random.choice(self.labels))}' for _ in range(12))}</ul></nav>"
            )

        return "".join(part() for _ in range(self.random.choice([0, 0, 0, 0, 1, 3, 10])))

    def reference(self) -> tuple[str, Parts]:
        """A manual's page on one thing: what it is, how it is written, and tables of its members."""
        title, choice = self.random.choice(self.labels), self.random.choice
        menu = "".join(f"<div>{self.link(choice(self.labels))}</div>" for _ in range(choice([0, 0, 5, 30, 80])))
        body = [self.code(), *(f"<p>{choice(self.paragraphs)}</p>" for _ in range(choice([1, 1, 2, 3])))]
        body = self.random.sample(body, len(body))
        for _ in range(choice([1, 2, 3])):
            rows = (
                f"<tr><td>{self.link(choice(self.labels))}<td>{choice(self.titles)}" for _ in range(choice([2, 5, 15]))
            )
            body.append(f"<h3>{choice(self.labels)}</h3><table>{''.join(rows)}</table>")
        return title, [(self.headline(title), True), (menu, False), ("".join(body), True)]

    def whole_posts(self) -> str:
        """Each has a title that leads to it, and a date."""
        choice, tag, date = self.random.choice, self.random.choice(["h1", "h2"]), self.random.choice(DATES)
        more, length = self.link(choice(self.labels)) * self.chance(0.5), choice([2, 5, 15])

        def block() -> str:
            return choice([f"<p>{choice(self.paragraphs)}</p>"] * 4 + [f"<h2>{choice(self.labels)}</h2>", self.code()])

        return "".join(
            f"<article><{tag}>{self.link(choice(self.titles))}</{tag}>"
            f"<div>{date} {self.link(choice(self.labels))}</div>"
            f"<div>{''.join(block() for _ in range(self.random.randint(1, length)))}</div>{more}</article>"
            for _ in range(choice([2, 3, 5, 10]))
        )

    def code(self) -> str:
        return f"<pre>{self.random.choice(self.codes)}</pre>"

    def headline(self, title: str) -> str:
        tag = self.random.choice(["h1", "h1", "h1", "h2", "h2", "div"])
        return f"<{tag}>{title}</{tag}>"

    def entries(self, count: int, groups: int) -> str:
        choice = self.random.choice
        shape = choice(["line", "line", "line", "row", "term", "card", "card", "card"])
        names = self.titles if shape == "card" or self.chance(0.65) else self.labels
        date, tag = choice(DATES) * self.chance(0.55), choice(["h2", "h2", "h3", "h4", "div"])
        excerpt = choice([0, 60, 120, 200, 400] if shape == "card" else [0, 0, 0, 30, 70])
        is_dated_first, has_image, tags = self.chance(0.3), self.chance(0.4), choice([0, 0, 1, 2, 3])
        box, item = choice([("ul", "<li>{}</li>")] * 4 + [("div", "<p>{}</p>"), ("div", "{}<br>"), ("pre", "{}\n")])
        card, label = choice(["article", "div", "li"]), choice(["<div>{}</div>", "<ul><li>{}</ul>"])

        def entry() -> str:
            link, words = self.link(choice(names)), choice(self.paragraphs).encode()[:excerpt].decode(errors="ignore")
            if shape == "line":
                return item.format(f"{date} {link} {words}" if is_dated_first else f"{link} {words} {date}")
            if shape == "row":
                return f"<tr><td>{link}<td>{date}<td>{words or self.random.randrange(999)}"
            if shape == "term":
                return f"<dt>{link}</dt><dd>{words or date}</dd>"
            image = self.link(f'<img src="/{self.random.random()}.png">') * has_image
            filed = "".join(label.format(self.link(choice(self.labels))) for _ in range(tags))
            return f"<{card}>{image}<{tag}>{link}</{tag}><div>{date}</div><p>{words}</p>{filed}</{card}>"

        box = {"row": "table", "term": "dl", "card": "div"}.get(shape, box)
        runs = ("".join(entry() for _ in range(count // groups + 1)) for _ in range(groups))
        return "".join(f"<h3>{choice(self.labels)}</h3>" * (groups > 1) + f"<{box}>{run}</{box}>" for run in runs)

    def link(self, label: str) -> str:
        return f'<a href="/{self.random.randrange(999)}">{label}</a>'

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability


def is_chinese(page: Saved) -> bool:
    return any("\u4e00" <= character <= "\u9fff" for character in page.declared.title)


def made_pages(pages: list[Saved]) -> Iterator[Saved]:
    """A list and an article in the furniture of each article whose content is known."""
    for fold in range(FOLDS):
        known = [page for page in pages if page.fold == fold and page.labels is not None and page.labels.any()]
        maker = Maker(known, fold)
        for page in known:
            if page.page_type == "article":
                yield from maker.variants(page)


def shortened(page: Saved, sentences: int) -> Saved:
    """The article ends after its first paragraphs, as a notice or a news flash does. All else stays."""
    kept = page.labels.nonzero()[0]
    prose = [
        place for place in kept if page.blocks[place][0] == "paragraph" and len(page.blocks[place][1].encode()) > 80
    ]
    return spliced(page, prose[sentences], kept[-1] + 1, []) if len(prose) > sentences else page
