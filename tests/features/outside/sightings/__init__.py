"""A feature from outside the package: it notes the pages that name a species."""

from focused.records.feature import Feature

FEATURE = Feature(
    __name__,
    fields="fields:SightingFields",
    page_hook="parts:SpeciesTags",
    crawl_hook="parts:SightingLog",
    reasons="parts",
    tables="parts",
    report="parts:SightingReport",
    command="parts:sightings",
)
