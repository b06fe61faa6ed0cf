"""A store's items as offers with their price histories."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from math import inf
from typing import NamedTuple

from focused.features.deals.extraction.fields import is_offer, offer_from
from focused.features.deals.offer import Offer
from focused.frontier.outages import is_hosts_failure
from focused.records.entry import State
from focused.records.reason import Reason
from focused.records.reasons import status_of
from focused.records.urls import fingerprint, host_of
from focused.store import Database


class PricePoint(NamedTuple):
    since: float
    price: Decimal


@dataclass(frozen=True, eq=False)
class Tracked:
    id: int  # its first item's, so it lasts as long as the store
    offer: Offer
    history: list[PricePoint]  # oldest first; the last is today's
    own_page: int | None = None  # the key of the page that is about it alone, if one was fetched
    checked_at: float | None = None  # when the page that gives its price last answered
    is_unreachable: bool = False  # that page has failed since

    @property
    def price(self) -> Decimal:
        return self.history[-1].price

    @property
    def shop(self) -> str:
        return host_of(self.offer.url)


class _Sighting(NamedTuple):
    id: int
    key: int | None
    since: float
    until: float
    offer: Offer


def tracked_offers(db: Database) -> list[Tracked]:
    """Those that still have a price. Any item with a name and a price is an offer."""
    rows = [(item, fields) for item in db.items.all(with_ended=True) if is_offer(fields := json.loads(item.fields))]
    entries = db.queue.entries({item.key for item, _ in rows if item.key is not None})
    by_url: dict[int, list[_Sighting]] = defaultdict(list)
    for item, fields in rows:
        offer = offer_from(fields, entries[item.key].url if item.key in entries else "")
        if offer.url:
            sighting = _Sighting(item.id, item.key, item.created_at, item.ended_at or inf, offer)
            by_url[fingerprint(offer.url)].append(sighting)
    checks = db.pages.checked_at(entries)
    failing = {key for key, entry in entries.items() if entry.state == State.DONE and _is_refusal(entry.reason)}
    found = (
        _track(key, variant, checks, failing) for key, sightings in by_url.items() for variant in _variants(sightings)
    )
    return [tracked for tracked in found if tracked]


def _is_refusal(reason: Reason | None) -> bool:
    """A page keeps its text and its offers when a revisit fails, and its entry says why."""
    return status_of(reason) >= 400 or is_hosts_failure(reason)


def _variants(sightings: list[_Sighting]) -> list[list[_Sighting]]:
    """A product may be renamed, so names tell offers apart only where one page gave several for one URL."""
    ordered = sorted(sightings, key=lambda each: (each.key or 0, each.since))
    if not any(a.key == b.key and b.since < a.until and a.offer.name != b.offer.name for a, b in pairwise(ordered)):
        return [sightings]
    by_name: dict[str, list[_Sighting]] = defaultdict(list)
    for sighting in sightings:
        by_name[sighting.offer.name].append(sighting)
    return list(by_name.values())


def _track(key: int, sightings: list[_Sighting], checks: Mapping[int, float], failing: set[int]) -> Tracked | None:
    # Listings may leave out a coupon or lag behind. One source is followed, or their differences would look like drops.
    own = [each for each in sightings if each.key == key]
    current = [each for each in own or sightings if each.until == inf]
    if not current or current[-1].offer.price is None:
        return None
    latest, offer = current[-1], current[-1].offer
    first_seen = min(each.since for each in sightings if each.key == latest.key)
    history: list[PricePoint] = []
    for each in sightings:
        price = each.offer.final_price or each.offer.price
        # A product moves between the pages of a listing, and takes its history along.
        is_source = each.key == latest.key or (not own and each.until < inf and each.since < first_seen)
        is_comparable = is_source and each.offer.currency == offer.currency and each.id <= latest.id
        if price and is_comparable and (not history or history[-1].price != price):
            history.append(PricePoint(each.since, price))
    return Tracked(
        sightings[0].id, offer, history, key if own else None, checks.get(latest.key or 0), latest.key in failing
    )
