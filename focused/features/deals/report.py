"""A page's offers, in `inspect` and in alerts."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from focused.features.deals.offer import OFFER_MARK
from focused.service.reports import AlertCheck, Report

if TYPE_CHECKING:
    from focused.records.page import Download
    from focused.topics.topic import Topic


class OfferReport(Report):
    finds, mark = "offers", OFFER_MARK

    def find(self, download: "Download") -> list[dict[str, Any]]:
        from focused.features.deals.extraction import find_offers

        return list(map(asdict, find_offers(download)))

    def line(self, found: Mapping[str, Any]) -> str:
        return f"offer      {found['price'] or 'no price'} {found['currency'] or ''}  {found['name']}"

    def alert(self, topic: "Topic", text: str) -> AlertCheck | None:
        from focused.features.deals.alerts import PriceAlert

        return PriceAlert.read(topic, text) if OFFER_MARK in topic.required_marks else None
