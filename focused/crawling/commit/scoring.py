"""From the links that a topic wants to evidence and scores."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from focused.crawling.commit.boosts import COPYS_LINK, NO_BOOST, Boost, merged_boost
from focused.crawling.commit.letters import Proposal, link_letters
from focused.crawling.commit.source_page import SourcePage
from focused.crawling.step import Step
from focused.crawling.topic_state import TopicState, View
from focused.records.entry import Entry, State
from focused.records.evidence import Evidence, EvidenceRow
from focused.records.terms import Floats
from focused.strategies import Candidates, Links, Visit


@dataclass(slots=True)
class Targets:
    """The URLs that a batch of pages links to, by key."""

    entries: dict[int, Entry]
    new: set[int] = field(default_factory=set)  # to the store
    backlogged: set[int] = field(default_factory=set)  # of the new ones
    insisted_on: set[int] = field(default_factory=set)  # they go back into the queue, even if they have left it


def scored_rows(
    topic: TopicState, entries: Sequence[Entry], evidence: Evidence, boosts: Sequence[Boost], view: View
) -> list[EvidenceRow]:
    keys, urls, hosts, depths = ([getattr(each, name) for each in entries] for name in ("key", "url", "host", "depth"))
    tiers, bonuses = [tier for tier, _ in boosts], [bonus for _, bonus in boosts]
    scores = topic.scores(Candidates(keys, urls, hosts, depths, evidence), bonuses, tiers, view)
    waiting = [entry.state == State.QUEUED for entry in entries]
    data = [b"" if boost == COPYS_LINK else each for each, boost in zip(evidence.pack(), boosts, strict=True)]
    return list(map(EvidenceRow, keys, hosts, scores, bonuses, waiting, data, tiers))


@dataclass(slots=True)
class Scoring:
    """For one batch of pages and one topic."""

    step: Step
    topic: TopicState
    view: View
    sources: Sequence[SourcePage]
    copies: set[int]  # among the sources
    targets: Targets

    def run(self, chosen: list[list[int]], boosts: dict[int, Boost]) -> None:
        """`chosen` has, for each page, the indexes of its links that the topic wants."""
        topic, strategy = self.topic, self.topic.strategy
        rows = self.step.db.evidence.rows(topic.name, [source.entry.key for source in self.sources])
        known = strategy.layout.unpack([row.data if (row := rows.get(s.entry.key)) else b"" for s in self.sources])
        visits = [
            Visit(source.entry, source.analysis, source.lead(topic), known.take([at]), source.number)
            for at, source in enumerate(self.sources)
        ]
        firsts = [at for at, source in enumerate(self.sources) if source.is_first_visit]
        if firsts and strategy.learn([visits[at] for at in firsts], self.view):
            topic.note_learning()
        links = Links(visits, chosen, topic.analyser.segmenter)
        scores = self._score(links, boosts) if len(links) else np.empty(0)
        if firsts and (revealed := strategy.look_back(links, scores)) is not None:
            self._add_to_visited({self.sources[at].entry.key: at for at in firsts}, revealed)

    def _add_to_visited(self, places: dict[int, int], revealed: Evidence) -> None:
        db, name = self.step.db, self.topic.name
        rows = [row for row in db.evidence.rows(name, places).values() if row.data]
        evidence = self.topic.strategy.layout.unpack([row.data for row in rows])
        evidence.merge(range(len(rows)), revealed.take([places[row.key] for row in rows]))
        db.evidence.save(name, [row._replace(data=data) for row, data in zip(rows, evidence.pack(), strict=True)])

    def _score(self, links: Links, boosts: dict[int, Boost]) -> Floats:
        """Save the evidence and the scores of their targets, and return each link's score."""
        topic, layout = self.topic, self.topic.strategy.layout
        places = {key: place for place, key in enumerate(dict.fromkeys(link.key for link in links.links))}
        known = self.step.db.evidence.rows(topic.name, places.keys() - self.targets.new)
        evidence = layout.unpack([known[key].data if key in known else b"" for key in places])
        earning = of_links = [places[link.key] for link in links.links]
        links.earlier = evidence.take(of_links)
        observed = topic.strategy.observe(links, self.view)
        if self.copies:  # a copy's links are queued, and earn nothing
            own = [at for at, source in enumerate(links.source) if links.visits[source].entry.key not in self.copies]
            earning, observed = [of_links[at] for at in own], observed.take(own)
        evidence.merge(earning, observed)
        earned, entries = set(earning), [self.targets.entries[key] for key in places]
        given = [boosts.get(key, NO_BOOST) if place in earned else COPYS_LINK for key, place in places.items()]
        merged = [merged_boost(known.get(key), boost) for key, boost in zip(places, given, strict=True)]
        rows = scored_rows(topic, entries, evidence, merged, self.view)
        own = [at for at, entry in enumerate(entries) if self.step.owns(entry.host)]
        self.step.save_evidence(
            topic.name, [rows[at] for at in own], [entries[at] for at in own], self.targets.backlogged
        )
        if len(own) < len(rows):
            news = layout.blank(len(rows))
            news.merge(earning, observed)
            self._send(rows, news.pack(), given)
        return np.take([row.score for row in rows], of_links)

    def _send(self, rows: list[EvidenceRow], news: list[bytes], boosts: list[Boost]) -> None:
        """The owner of the host merges this step's evidence with whatever it has by then."""
        proposals = [
            Proposal(
                self.targets.entries[row.key],
                row._replace(data=data, tier=tier, bonus=bonus),
                row.key in self.targets.insisted_on,
            )
            for row, data, (tier, bonus) in zip(rows, news, boosts, strict=True)
            if not self.step.owns(row.host)
        ]
        self.step.letters += link_letters(self.topic.name, proposals)
