"""The tables. After a release, any change here needs a new VERSION and a step in migrations.py."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    TypeDecorator,
    text,
)

from focused.records.reason import Reason

VERSION = 2

metadata = MetaData()

# SQLite keeps a table in the order of its key only if the key is declared as INTEGER.
Int64 = BigInteger().with_variant(Integer, "sqlite")


class ReasonText(TypeDecorator[Reason]):
    impl, cache_ok = Text, True

    def process_bind_param(self, value: Reason | None, dialect: Any) -> str | None:
        return value.dump() if value else None

    def process_result_value(self, value: str | None, dialect: Any) -> Reason | None:
        return None if value is None else Reason.load(value)


def key_column(name: str = "key") -> Column[Any]:
    return Column(name, Int64, primary_key=True, autoincrement=False)


def _serial(name: str) -> Column[Any]:
    return Column(name, Int64, primary_key=True, autoincrement=True)


def name_column(name: str) -> Column[Any]:
    return Column(name, Text, primary_key=True)


def required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _partial_index(name: str, *columns: str, where: str) -> Index:
    return Index(name, *columns, sqlite_where=text(where), postgresql_where=text(where))


meta = Table("meta", metadata, name_column("name"), required("value", Text))

topics = Table(
    "topics",
    metadata,
    name_column("name"),
    required("definition", Text),  # JSON
    required("dictionary", Text),  # the user's words, one a line
    Column("reviewed", Text),  # a digest of everything that the stored verdicts and evidence were derived from
)

# What the spider, the topic file and flags each said of a topic: topics.layers.Layers, as JSON.
topic_layers = Table("topic_layers", metadata, name_column("topic"), required("layers", Text))

examples = Table(
    "examples",
    metadata,
    name_column("topic"),
    name_column("source"),
    required("relevant", Boolean),
    Column("key", Int64),
    required("title", Text),
    Column("text", Text),
    required("is_label", Boolean),
)

# What a topic's classifier and strategy have learned.
states = Table(
    "states",
    metadata,
    name_column("topic"),
    name_column("part"),
    required("revision", Integer),
    required("pages", Int64),  # how many pages the store held when it was learned
    required("arrays", LargeBinary),
)

runs = Table(
    "runs",
    metadata,
    _serial("id"),
    required("spider", Text),  # the dotted path of its class
    required("options", Text),  # JSON
    required("started_at", Double),
    required("seen_at", Double),
    Column("stopped_because", ReasonText),
    required("fetched", Int64),
    required("relevant", Int64),
)

# Every request ever seen; the columns are records.entry.Entry.
queue = Table(
    "queue",
    metadata,
    key_column(),
    required("url", Text),
    required("host", Text),
    required("kind", Text),
    required("state", Text),
    required("depth", Integer),
    Column("parent", Int64),
    Column("spider", Text),
    Column("request", Text),
    Column("due_at", Double),
    required("attempts", Integer),
    required("redirects", Integer),
    Column("redirect_to", Int64),
    Column("reason", ReasonText),
    Column("etag", Text),
    Column("last_modified", Text),
    _partial_index("queue_due", "state", "due_at", where="state <> 'queued'"),
)

# A row means that the URL is in the topic's scope. It stays after the fetch, as something to learn from.
# In SQLite it has a rowid: rows this wide would split several pages of the file for each that is put among them.
evidence = Table(
    "evidence",
    metadata,
    name_column("topic"),
    key_column(),
    required("host", Text),
    required("score", Double),
    required("bonus", Double),
    required("waiting", Boolean),
    required("data", LargeBinary),
    Column("tier", SmallInteger, nullable=False, server_default="0"),
    _partial_index("evidence_first", "topic", "host", "tier", "score", where="waiting"),
)

# Links that are in neither table yet: see store/backlog.py. A row for each URL and topic.
backlog = Table(
    "backlog",
    metadata,
    key_column("id"),
    required("topic", Text),
    required("key", Int64),
    required("url", Text),
    required("host", Text),
    required("depth", Integer),
    Column("parent", Int64),
    required("bonus", Double),
    required("data", LargeBinary),
)

# The columns are store.backlog_index.Segment.
backlog_segments = Table(
    "backlog_segments",
    metadata,
    key_column("first"),
    required("topic", Text),
    required("new_hosts", Text),
    required("hosts", LargeBinary),
    required("keys", LargeBinary),
    required("scores", LargeBinary),
)

# The ids of the links that have moved on into the queue.
backlog_exits = Table("backlog_exits", metadata, _serial("id"), required("topic", Text), required("ids", LargeBinary))

pages = Table(
    "pages",
    metadata,
    _serial("number"),  # the order of first fetching
    Column("key", Int64, nullable=False, unique=True),
    required("url", Text),
    required("host", Text),
    required("title", Text),
    required("sequence", Int64),  # its latest version
    required("digest", Int64),  # of its body
    required("fetched_at", Double),
    required("checked_at", Double),
    required("follow_links", Boolean),
    required("gone", Boolean),  # it answered 404 or 410 at its last revisit
    Column("copy_of", Int64),  # the key of the page that it repeats
    required("noindex", Boolean),
    required("checks", Double),  # these three are records.page.ChangeHistory
    required("changes", Double),
    required("days", Double),
    required("title_key", Int64),  # these two find the pages that it may be a copy of
    required("length", Integer),
    Index("pages_namesakes", "title_key", "length"),
    _partial_index("pages_copies", "copy_of", where="copy_of IS NOT NULL"),
)

# What learning reads, apart from `pages` so that scanning those stays cheap.
features = Table(
    "features",
    metadata,
    key_column("number"),
    required("targets", LargeBinary),  # the keys that it links to, as 64-bit integers: the link graph
    required("terms", LargeBinary),
)

# The columns are store.templates.Site.
templates = Table(
    "templates",
    metadata,
    name_column("host"),
    required("learned_on", Int64),
    required("fresh", Int64),
    required("rules", LargeBinary),
)

# A row for each HTML page, so that a new template finds the pages that it changes without unpacking the others.
template_pages = Table(
    "template_pages",
    metadata,
    name_column("host"),
    key_column(),
    required("teaches", Boolean),
    required("rules", LargeBinary),  # those that would change it
    Column("revision", Int64),  # when one last did: the search index follows this
    _partial_index("template_pages_revised", "revision", where="revision IS NOT NULL"),
    sqlite_with_rowid=False,
)

# The latest redirect of a request, or the response from which its page's latest version was rendered.
responses = Table(
    "responses",
    metadata,
    key_column(),
    required("url", Text),
    required("fetched_at", Double),
    required("status", Integer),
    required("headers", Text),  # JSON
    Column("body", LargeBinary),  # compressed
)

versions = Table(
    "versions",
    metadata,
    _serial("sequence"),  # the change sequence
    Column("key", Int64, nullable=False, index=True),
    required("change", Text),
    required("fetched_at", Double),
    required("status", Integer),
    required("headers", Text),  # JSON
    Column("page", LargeBinary),  # JSON, compressed: a records.page.Page
    Column("body", LargeBinary),  # compressed
    _partial_index("versions_pruned", "key", where="body IS NULL AND page IS NOT NULL"),
    sqlite_autoincrement=True,
)

verdicts = Table(
    "verdicts",
    metadata,
    name_column("topic"),
    key_column(),
    required("score", Double),
    required("relevant", Boolean),
    sqlite_with_rowid=False,
)

items = Table(
    "items",
    metadata,
    _serial("id"),
    Column("key", Int64, index=True),  # the request whose callback made it
    required("created_at", Double),
    Column("ended_at", Double),  # when a later fetch no longer gave it; None while it is current
    required("type", Text),
    required("fields", Text),  # JSON
)

robots = Table("robots", metadata, name_column("origin"), required("fetched_at", Double), required("body", LargeBinary))

# A row for each host that is resting for long, and in a shared crawl for every host.
hosts = Table(
    "hosts",
    metadata,
    name_column("host"),
    Column("worker", Int64, index=True),
    required("backoff_until", Double),
)

# The columns are store.workers.Worker, and the end of its lease on all its hosts.
workers = Table(
    "workers",
    metadata,
    _serial("id"),
    required("run", Int64),
    required("is_busy", Boolean),
    required("reserved", Int64),
    required("best", Text),
    required("expires_at", Double),
)

# What waits for the worker that owns a host; the columns after the first are store.inbox.Letter.
inbox = Table(
    "inbox",
    metadata,
    _serial("id"),
    required("host", Text),
    required("kind", Text),
    required("topic", Text),
    required("data", LargeBinary),
)

# Patterns of URLs that turned out to have no end.
traps = Table("traps", metadata, name_column("pattern"))

# Parameters that may be session ids; the columns are store.traps.Parameter.
session_parameters = Table(
    "session_parameters",
    metadata,
    name_column("name"),
    required("same", Integer),
    required("different", Integer),
    required("is_session", Boolean),
)

# The key of a URL without such a parameter, and of the first URL that had it.
session_urls = Table("session_urls", metadata, key_column("bare"), required("key", Int64))

# URLs whose last answer was unlike a page, or unlike the stored one; the columns are store.doubts.Doubt.
doubts = Table(
    "doubts",
    metadata,
    key_column(),
    Column("answer", Int64, nullable=False, index=True),
    required("since", Double),
    required("checks", Integer),
)

# The host names of all the seeds ever given, for the address guard.
seeded_names = Table("seeded_names", metadata, name_column("name"))

# The sites that were ever read with an account. Their pages stay private after that is gone.
private_sites = Table("private_sites", metadata, name_column("site"), required("is_scanned", Boolean))

# Links that were not queued, counted by reason.
passed_links = Table("passed_links", metadata, Column("reason", ReasonText, primary_key=True), required("count", Int64))

# What the user asks of a crawl from outside it.
commands = Table(
    "commands",
    metadata,
    _serial("id"),
    Column("topic", Text),  # None means every topic
    required("verb", Text),
    required("value", Text),
    required("applied", Boolean),
)
