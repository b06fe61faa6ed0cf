"""The search forms that a topic fills in, and what each query brought."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from operator import attrgetter

import numpy as np
from sqlalchemy import Column, Double, Integer, LargeBinary, Table, Text, func, select, update

from focused.records.reason import Reason
from focused.store.schema import Int64, ReasonText, key_column, metadata, name_column, pages, required, verdicts
from focused.store.sql import KEYS, Queries, upsert

# The search forms that a topic may fill in; the columns are StoredForm.
forms = Table(
    "forms",
    metadata,
    name_column("topic"),
    key_column(),
    Column("host", Text, nullable=False, index=True),
    required("page", Int64),
    required("definition", Text),  # JSON
    required("promise", Double),
    required("due", Int64),
    Column("awaited", Int64, index=True),
    required("errors", Integer),
    Column("closed_because", ReasonText),
)

# After the first two, the columns are FormQuery.
form_queries = Table(
    "form_queries",
    metadata,
    name_column("topic"),
    key_column("form"),
    key_column("number"),
    required("filling", Text),  # JSON
    Column("reply", Text),
    Column("reason", ReasonText),
    required("pages", Integer),
    required("results", LargeBinary),  # 64-bit keys
)

_AWAITING = select(forms).where(forms.c.awaited.in_(KEYS))


class Reply(StrEnum):
    RESULTS = "results"
    EMPTY = "empty"
    ERROR = "error"


@dataclass(slots=True)
class StoredForm:
    """The fields are the table's columns, in their order."""

    topic: str
    key: int
    host: str
    page: int  # the key of the page on which it was found
    definition: str
    promise: float  # how many new relevant pages its next query may bring
    due: int = 0  # its next query waits until the store has this many pages
    awaited: int | None = None  # the key of its request that is in the queue
    errors: int = 0  # in a row
    closed_because: Reason | None = None


@dataclass(slots=True)
class FormQuery:
    number: int
    filling: dict[str, str]  # by field name; the other fields kept their values
    reply: Reply | None = None  # None until its first page is in
    reason: Reason | None = None  # for an error
    pages: int = 0  # of results
    results: list[int] = field(default_factory=list)  # their keys


class FormQueries(Queries):
    def save(self, form: StoredForm) -> None:
        upsert(self.connection, forms, [attrgetter(*forms.columns.keys())(form)])

    def get(self, topic: str, key: int) -> StoredForm | None:
        row = self.connection.execute(select(forms).where(forms.c.topic == topic, forms.c.key == key)).first()
        return StoredForm(*row) if row else None

    def keys_on(self, topic: str, host: str) -> set[int]:
        return set(self.connection.scalars(select(forms.c.key).where(forms.c.topic == topic, forms.c.host == host)))

    def awaiting(self, keys: Iterable[int]) -> list[StoredForm]:
        return [StoredForm(*row) for row in self._with_keys(_AWAITING, keys)]

    def busy(self, topics: Iterable[str]) -> list[StoredForm]:
        query = select(forms).where(forms.c.awaited.is_not(None), forms.c.topic.in_(list(topics)))
        return [StoredForm(*row) for row in self.connection.execute(query)]

    def ready(self, topic: str, due_by: int | None) -> list[tuple[int, str]]:
        """Keys and hosts, the most promising first."""
        query = select(forms.c.key, forms.c.host).where(forms.c.topic == topic, forms.c.closed_because.is_(None))
        query = query if due_by is None else query.where(forms.c.due <= due_by)
        return [(row[0], row[1]) for row in self.connection.execute(query.order_by(-forms.c.promise, forms.c.key))]

    def reopen(self, topic: str, forget_errors: bool) -> None:
        values = {"closed_because": None} | ({"errors": 0} if forget_errors else {})
        self.connection.execute(update(forms).where(forms.c.topic == topic).values(values))

    def queries(self, form: StoredForm) -> list[FormQuery]:
        query = select(form_queries).where(form_queries.c.topic == form.topic, form_queries.c.form == form.key)
        return [
            FormQuery(number, json.loads(filling), reply and Reply(reply), reason, count, _unpacked(results))
            for _, _, number, filling, reply, reason, count, results in self.connection.execute(
                query.order_by(form_queries.c.number)
            )
        ]

    def save_query(self, form: StoredForm, query: FormQuery) -> None:
        filling, results = json.dumps(query.filling), np.array(query.results, "<i8").tobytes()
        row = (form.topic, form.key, query.number, filling, query.reply, query.reason, query.pages, results)
        upsert(self.connection, form_queries, [row])

    def relevant_hosts(self, topic: str) -> set[str]:
        query = select(pages.c.host).join_from(verdicts, pages, verdicts.c.key == pages.c.key)
        return set(self.connection.scalars(query.where(verdicts.c.topic == topic, verdicts.c.relevant).distinct()))

    def pages_on(self, host: str) -> int:
        return self.connection.execute(select(func.count()).select_from(pages).where(pages.c.host == host)).scalar_one()


def _unpacked(data: bytes) -> list[int]:
    keys: list[int] = np.frombuffer(data, "<i8").tolist()
    return keys
