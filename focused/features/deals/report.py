"""A page's offers, in `inspect`."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from focused.features.deals.offer import OFFER_MARK
from focused.service.reports import Report

if TYPE_CHECKING:
    from focused.records.page import Download


class OfferReport(Report):
    finds, mark = "offers", OFFER_MARK

    def find(self, download: "Download") -> list[dict[str, Any]]:
        from focused.features.deals.extraction import find_offers

        return list(map(asdict, find_offers(download)))

    def line(self, found: Mapping[str, Any]) -> str:
        return f"offer      {found['price'] or 'no price'} {found['currency'] or ''}  {found['name']}"
