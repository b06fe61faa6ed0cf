"""The searchable databases that a crawl found. They are worked out from its stored pages, so a crawl pays nothing."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from focused.features.forms import FORM
from focused.features.forms.markup import describe
from focused.features.forms.markup.finder import SearchFormFinder
from focused.features.forms.markup.form import Form
from focused.features.forms.querying.yields import yields_of
from focused.features.forms.tables import FormQueries, StoredForm
from focused.records.urls import host_of
from focused.store import Database


def form_rows(db: Database, topic: str | None = None) -> list[dict[str, Any]]:
    """Those on the hosts with the most relevant pages come first."""
    names, finder = db.topics.names(topic), SearchFormFinder()
    relevant_keys, relevant = set(db.verdicts.best(names)), Counter[str]()
    found: dict[int, tuple[Form, str]] = {}
    for batch in db.pages.batches():
        entries = db.queue.entries(page.key for page in batch)
        for page in batch:
            relevant[page.host] += page.key in relevant_keys
            if not page.gone and entries[page.key].kind != FORM:
                for key, form in finder.find(page.download()).items():
                    found.setdefault(key, (form, page.url))
    rows = []
    for key, (form, url) in found.items():
        filled = [stored for name in names if (stored := db.of(FormQueries).get(name, key))]
        row = {"page": url} | describe(form) | {"relevant_on_host": relevant[host_of(url)]}
        row["closed_because"] = next((str(each.closed_because) for each in filled if each.closed_because), None)
        rows.append(row | {"queries": [query for stored in filled for query in _query_rows(db, stored)]})
    return sorted(rows, key=lambda row: -row["relevant_on_host"])


def _query_rows(db: Database, form: StoredForm) -> Iterator[dict[str, Any]]:
    queries = db.of(FormQueries).queries(form)
    yields = yields_of(db, form.topic, queries)
    for query, new, gain in zip(queries, yields.new, yields.gains, strict=True):
        reason = query.reason and str(query.reason)
        row = {"topic": form.topic, "filling": query.filling, "reply": query.reply, "reason": reason}
        yield row | {"pages": query.pages, "results": len(query.results), "new": new, "new_relevant": gain}
