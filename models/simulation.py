"""A crawl of a test web in memory, with the real classifier and strategy. It takes a fraction of a replay's time."""

import random
import re
import sys
import tomllib
from collections import Counter
from dataclasses import replace
from functools import cached_property
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from focused.classifiers.base import classifier_class
from focused.classifiers.judge import Judge, training_set_from
from focused.pages.analyser import Analyser
from focused.pages.parse import parse
from focused.pages.template import learn
from focused.records.entry import Entry
from focused.records.page import Download, Example, Link, Page, Verdict
from focused.records.urls import fingerprint
from focused.strategies import Candidates, Links, Visit
from focused.topics.options import Options
from focused.topics.topic import Topic

TOPICS = tomllib.loads(Path(__file__).with_name("training_topics.toml").read_text("utf-8"))
SITES_LEFT_OUT = {"~2", "~5", "~8", "~11"}  # of `blogs`
WINDOW = 8
OPTIONS = Options()


class Web:
    """Pages are known by their numbers. `folder` is the test web's."""

    def __init__(self, folder, name):
        sys.path.append(str(folder))
        from server import Server, load

        self.name, self.server, self.analyser = name, Server(load(name), port=8000), None
        self.paths = list(self.server.pages)
        self.numbers = {path: number for number, path in enumerate(self.paths)}
        self.urls, self.hosts = [*map(self.server.url, self.paths)], [*map(self.server.host, self.paths)]
        self.keys = [fingerprint(url) for url in self.urls]
        self.by_key = {key: number for number, key in enumerate(self.keys)}
        self.links = {path: page.links() for path, page in self.server.pages.items()}
        pairs = [(self.numbers[a], self.numbers[b]) for a, targets in self.links.items() for b in targets - {a}]
        self.graph = csr_array((np.ones(len(pairs)), np.array(pairs).T), shape=(len(self.paths),) * 2)

    @cached_property
    def pages(self):
        """Each under its host's template."""
        headers, pages = {"content-type": "text/html; charset=utf-8"}, []
        for url, host, path in zip(self.urls, self.hosts, self.paths, strict=True):
            pages.append(parse(Download(url, 200, headers, self.server._answer(host, path, {})[2])))
        templates = {}
        for host in set(self.hosts):
            own = [page for page, its in zip(pages, self.hosts, strict=True) if its == host]
            templates[host] = learn(own[:: len(own) // 40 + 1])
        return [templates[host].fit(page) for page, host in zip(pages, self.hosts, strict=True)]

    def read_for(self, keywords):
        if self.analyser is None or not {*keywords} <= {*self.analyser.keywords}:
            self.analyser, self.analyses = Analyser(tuple(keywords)), {}

    def analysis(self, number):
        if number not in self.analyses:
            self.analyses[number] = self.analyser.analyse_page(self.pages[number])
        return self.analyses[number]

    def tasks(self, name, topic, draw):
        """Of the judge's kind, each with whether its sites have sitemaps."""
        from judge import make_task

        pages = self.server.pages
        if self.name != "blogs":
            yield from ((make_task(pages, self.links, name, topic, start, draw), False) for start in ("near", "far"))
            return
        task = make_task(pages, self.links, name, {"label": "none"} | topic, "home", draw)
        targets = task.targets | (self.tagged(topic["tags"]) if "tags" in topic else set())
        seeds = [seed for seed in sorted(task.seeds) if pages[seed].site not in SITES_LEFT_OUT]
        for has_sitemaps, count in ((False, len(seeds)), (False, 5), (draw % 2 == 0, 3)):
            chosen = random.Random(f"{name}{draw}{count}").sample(seeds, count)
            reached = {path for path in targets if f"/{pages[path].site}/" in chosen}
            if len(reached) >= 8:
                yield replace(task, seeds=chosen, targets=reached), has_sitemaps

    def tagged(self, pattern):
        """The posts that are entries of the matching tag and category pages."""
        lists = [n for n, path in enumerate(self.paths) if re.search(f"/(tags|categories)/.*({pattern})", path, re.I)]
        keys = {link.key for n in lists for link in self.pages[n].links if link.leads_entry and link.in_content}
        paths = {self.paths[self.by_key[key]] for key in keys if key in self.by_key}
        return {path for path in paths if "list" not in self.server.pages[path].labels}


def for_each_topic(work, webs, topics=TOPICS):
    """The results of work(web, name, topic), by the web's name. It runs in forked processes."""
    jobs = [(web, name, topic) for web in webs for name, topic in topics.get(web.name, {}).items() if web.pages]
    _JOBS[:] = [(work, *job) for job in jobs]
    with get_context("fork").Pool() as pool:
        results = pool.map(_do, range(len(jobs)), chunksize=1)
    return {web.name: [each for job, each in zip(jobs, results, strict=True) if job[0] is web] for web in webs}


_JOBS = []


def _do(number):
    work, *arguments = _JOBS[number]
    return work(*arguments)


class Simulation:
    """It is also the strategy's view of the crawl."""

    def __init__(self, web, task, strategy, has_sitemaps=False):
        self.web, self.strategy, self.order, self.judged = web, strategy, [], {}
        web.read_for(task.keywords)
        self.seeds = [web.numbers[path] for path in task.seeds]
        self.is_target = np.array([path in task.targets for path in web.paths])
        self.topic = Topic(name=task.name, keywords=task.keywords, seeds=[web.urls[seed] for seed in self.seeds])
        pages = [web.analysis(web.numbers[path]).page for path in task.examples]
        self.examples = [Example(page.url, True, fingerprint(page.url), page.title, page.text) for page in pages]
        self.training_set = training_set_from(self.examples, web.analyser.terms)
        self.evidence = strategy.layout.blank(len(web.paths))
        self.scores, self.is_taken = np.full(len(web.paths), -np.inf), np.zeros(len(web.paths), bool)
        self.scores[self.seeds] = np.inf
        self.refit()
        if has_sitemaps:
            self.read_sitemaps()

    @property
    def fetched(self):
        return len(self.order)

    @property
    def queued(self):
        return np.flatnonzero(np.isfinite(self.scores) & ~self.is_taken)

    def history(self, limit):
        return self.candidates(self.order[-limit:]), [self.judged[number] for number in self.order[-limit:]]

    def candidates(self, numbers):
        keys, urls, hosts = ([values[n] for n in numbers] for values in (self.web.keys, self.web.urls, self.web.hosts))
        return Candidates(keys, urls, hosts, [1] * len(keys), self.evidence.take(numbers))

    def run(self, pages, watch=lambda simulation: None):
        """With the pace of `Replay.run`. `watch` is called whenever the queue has been scored again."""
        arrived, downloading = [], []
        while True:
            downloading += self.choose(pages, len(arrived) + len(downloading), downloading)
            if not arrived and not downloading:
                return self
            batch, arrived = (arrived, downloading) if arrived else (downloading[:1], downloading[1:])
            downloading = self.choose(pages, len(batch) + len(arrived), [])
            if self.record(batch):
                watch(self)

    def choose(self, pages, out, downloading):
        room = min(max(WINDOW, self.fetched // 25), pages - self.fetched) - out
        if room <= 0:
            return []
        scores = np.where(self.is_taken, -np.inf, self.scores)
        busy, chosen, least = Counter(self.web.hosts[number] for number in downloading), [], 0
        for number in np.argsort(-scores, kind="stable").tolist():
            if len(chosen) == room or scores[number] < least:
                break
            if busy[host := self.web.hosts[number]] < OPTIONS.host_concurrency:
                busy[host] += 1
                chosen.append(number)
            elif not least and scores[number] < np.inf:
                least = OPTIONS.focus * scores[number]
        self.is_taken[chosen] = True
        return chosen

    def refit(self):
        pages, segmenter = {n: self.web.analysis(n).terms for n in self.order}, self.web.analyser.segmenter
        training_set = type(self.training_set)(self.training_set.positives, [], list(pages.values()))
        state = classifier_class(self.topic)(self.topic, segmenter).fit(training_set)
        self.judge, self.fitted_on = Judge.restored(self.topic, segmenter, state, self.examples), self.fetched
        self.classifier = self.judge.classifier
        self.judge_pages(self.order)

    def judge_pages(self, numbers):
        verdicts = (
            self.judge.verdicts({self.web.keys[n]: self.web.analysis(n).terms for n in numbers}) if numbers else {}
        )
        self.judged.update(zip(numbers, verdicts.values(), strict=True))

    def as_lead(self, number):
        return self.judge.as_lead(self.web.keys[number], self.judged[number], self.web.analysis(number).terms)

    def record(self, numbers):
        self.judge_pages(numbers)
        self.order += numbers
        visits = [
            Visit(Entry.of(self.web.urls[n]), self.web.analysis(n), self.as_lead(n), self.evidence.take([n]), 1)
            for n in numbers
        ]
        has_learned = self.strategy.learn(visits, self)
        if (revealed := self.follow(visits)) is not None:
            self.evidence.merge(numbers, revealed)
        if self.fetched >= max(self.fitted_on * (1.25 if self.fitted_on < 500 else 1.6), self.fitted_on + 8):
            self.refit()
        if has_learned:
            self.score(self.queued)
        return has_learned

    def follow(self, visits):
        found = [[self.web.by_key.get(link.key, -1) for link in visit.analysis.page.links] for visit in visits]
        chosen = [[at for at, n in enumerate(page) if n >= 0 and n not in self.judged] for page in found]
        targets = [page[at] for page, places in zip(found, chosen, strict=True) for at in places]
        links = Links(visits, chosen, self.web.analyser.segmenter)
        links.earlier = self.evidence.take(targets)
        if targets:
            self.evidence.merge(targets, self.strategy.observe(links, self))
            self.score(np.unique(targets))
        return self.strategy.look_back(links, self.scores[targets].clip(max=1))

    def score(self, numbers):
        if len(numbers := numbers[self.scores[numbers] < np.inf]):
            self.scores[numbers] = self.strategy.score(self.candidates(numbers.tolist()), self)

    def read_sitemaps(self):
        web, hosts = self.web, {self.web.hosts[seed] for seed in self.seeds}
        links = [Link(url, key) for url, key, host in zip(web.urls, web.keys, web.hosts, strict=True) if host in hosts]
        sitemap = web.analyser.analyse_page(Page("http://site.test/sitemap.xml", links=links))
        self.follow(
            [Visit(Entry.of(sitemap.page.url), sitemap, Verdict(0.25, False), self.strategy.layout.blank(1), 1)]
        )
