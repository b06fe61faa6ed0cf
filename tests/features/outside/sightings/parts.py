from sqlalchemy import Table, func, select

from focused.cli.common import StoreOption
from focused.crawling.hooks import CrawlHook
from focused.pages.hooks import PageHook
from focused.records.reason import declare
from focused.service.reports import Report
from focused.service.stores import reading
from focused.store.schema import metadata, name_column
from focused.store.sql import upsert

table = Table("sightings", metadata, name_column("url"))


NEST_SITE = declare("sightings.nest_site", "a nest site")


class SpeciesTags(PageHook):
    def read(self, draft):
        draft.notes["species"] = [node.text() for node in draft.tree.css(".species")]


class SightingLog(CrawlHook):
    def hear(self, step, outcomes):
        wanted = {topic.definition.species for topic in step.topics}
        pages = [outcome.analysis.page for outcome in outcomes if outcome.analysis]
        upsert(step.db.connection, table, [(page.url,) for page in pages if wanted & {*page.notes["species"]}], "")

    def link_refusals(self, page, own):
        return {link.key: NEST_SITE for link in page.links if "/nests/" in link.url}


class SightingReport(Report):
    def status(self, db):
        return {"sightings": db.connection.scalar(select(func.count()).select_from(table))}


def sightings(store: StoreOption = None):
    """List the pages that name the species."""
    with reading(store) as db:
        print(*db.connection.scalars(select(table)), sep="\n")
