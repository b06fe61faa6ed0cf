"""Offers in online shops, their prices over time, and which discounts are real."""

from focused.records.feature import Feature

FEATURE = Feature(
    __name__,
    settings={"SPIDER_MODULES": [f"{__name__}.spiders"]},
    spider_classes={"SiteSpider": "spiders.site:SiteSpider"},
    upgrade="upgrade:rename_spiders",
    report="report:OfferReport",
    command="command:deals",
    tab="dashboard.pages:TAB",
)
