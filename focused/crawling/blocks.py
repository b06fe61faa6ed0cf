"""Which blocks hold for a topic, and taking up again what a block or a narrower scope has kept out."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from focused.crawling.learning.review import review
from focused.crawling.step import Step
from focused.crawling.topic_state import TopicState
from focused.frontier.admission import admit
from focused.records.entry import Entry, Kind, State
from focused.records.feature import Reach
from focused.records.priority import Tier
from focused.records.reasons import REDIRECTED
from focused.store import Database
from focused.store.blocks import BlockQueries
from focused.topics.fields import domain, is_url
from focused.topics.layers import BLOCKS
from focused.topics.scope import OUT_OF_SCOPE, Scope, covers
from focused.topics.topic import Topic

_KEPT_OUT = [*OUT_OF_SCOPE, *map(REDIRECTED, OUT_OF_SCOPE)]


def apply_blocks(db: Database, topic: TopicState) -> None:
    """Bring the topic's scope up to date with the blocks that were made and lifted."""
    orders = BlockQueries(db.connection).applied_orders()
    if topic.scope.revision != len(orders):
        own = next(json.loads(row.definition) for row in db.topics.all() if row.name == topic.name)
        lifted = {
            name: [each for each in getattr(topic.definition, name) if each in own.get(name, ())] for name in BLOCKS
        }
        topic.definition = topic.definition.model_copy(update=lifted) if orders else topic.definition
        others = [*_standing(orders), *_of_other_topics(db, topic.definition)]
        topic.scope = Scope(topic.definition, others, len(orders))


def list_blocks(db: Database) -> list[tuple[str, str | None]]:
    """Each domain and pattern, with the topic that names it or None. Orders that still wait count."""
    orders = BlockQueries(db.connection).orders()
    lifted = {value for value, is_block, is_applied in orders if not (is_block or is_applied)}
    found: list[tuple[str, str | None]] = [(each, None) for each in _standing(order[:2] for order in orders)]
    for row in db.topics.all():
        definition = json.loads(row.definition)
        found += [(each, row.name) for name in BLOCKS for each in definition.get(name, ()) if each not in lifted]
    return found


def _standing(orders: Iterable[tuple[str, bool]]) -> list[str]:
    return [value for value, is_block in dict(orders).items() if is_block]


def _of_other_topics(db: Database, topic: Topic) -> list[str]:
    """Topics share their pages, so a domain that one blocks is shut to all, unless a topic asks for it by name."""
    rows = (row for row in db.topics.all() if row.name != topic.name)
    blocked = [each for row in rows for each in json.loads(row.definition).get("blocked_domains", ())]
    if not blocked:
        return []
    places = [*topic.seeds, *topic.examples, *topic.negative_examples, *topic.other_starts]
    named = {*topic.allowed_domains, *map(domain, filter(is_url, places))}
    return [each for each in blocked if not any(covers(each, name) for name in named)]


def withdraw(step: Step, block: str) -> None:
    """Take what a new block keeps out from the queue. A revisit waits for its turn, since its page stays."""
    scope, by_reason = Scope(Topic.model_construct(), [block]), defaultdict(list)
    for entry in step.db.of(BlockQueries).waiting_near(block.partition("/")[0]):
        if entry.kind != Kind.REVISIT and not entry.policy.is_managed and (reason := scope.block(entry.url)):
            by_reason[reason].append(entry)
    for reason, entries in by_reason.items():
        step.withdraw(entries, reason)


def review_scope(step: Step, topic: TopicState, with_listings: bool = True) -> None:
    """Review a topic whose scope may have grown, and queue what is no longer kept out of it."""
    db = step.db
    skipped = [each for each in db.queue.with_reason(State.SKIPPED, _KEPT_OUT) if _is_open(topic, each)]
    reopened = [replace(each, state=State.QUEUED, reason=None) for each in skipped]
    db.queue.save(reopened)
    step.set_waiting([each.key for each in reopened], True)
    review(step, topic)
    # No stored page links to the target of a redirect, or to what a sitemap named.
    scored = db.evidence.rows(topic.name, [each.key for each in reopened])
    step.enqueue(topic, [each for each in reopened if each.key not in scored], Tier.DUE, Reach.GIVEN)
    missed = [each for each in db.queue.with_reason(State.DONE, _KEPT_OUT) if _is_open(topic, each)]
    db.queue.save(replace(each, reason=None, due_at=step.now) for each in missed)
    if with_listings:
        _read_listings_again(step, topic)


def _is_open(topic: TopicState, entry: Entry) -> bool:
    reach = entry.policy.reach if entry.depth else Reach.BLOCKS
    return not (entry.policy.is_managed or admit(topic.scope, entry.url, entry.depth, reach))


def _read_listings_again(step: Step, topic: TopicState) -> None:
    """Sitemaps and feeds are not kept, so a review cannot recover their links."""
    done = step.db.of(BlockQueries).listings_read()
    fresh = [replace(entry, etag=None, last_modified=None, due_at=None) for entry in done]
    step.enqueue(topic, fresh, Tier.DUE)
