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
    Table,
    Text,
    text,
)

VERSION = 2

metadata = MetaData()

# SQLite keeps a table in the order of its key only if the key is declared as INTEGER.
Int64 = BigInteger().with_variant(Integer, "sqlite")


def _key(name: str = "key") -> Column[Any]:
    return Column(name, Int64, primary_key=True, autoincrement=False)


def _serial(name: str) -> Column[Any]:
    return Column(name, Int64, primary_key=True, autoincrement=True)


def _name(name: str) -> Column[Any]:
    return Column(name, Text, primary_key=True)


def _required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _partial_index(name: str, *columns: str, where: str) -> Index:
    return Index(name, *columns, sqlite_where=text(where), postgresql_where=text(where))


meta = Table("meta", metadata, _name("name"), _required("value", Text))

topics = Table(
    "topics",
    metadata,
    _name("name"),
    _required("definition", Text),  # JSON
    _required("dictionary", Text),  # the user's words, one a line
    Column("reviewed", Text),  # a digest of everything that the stored verdicts and evidence were derived from
)

# What the spider, the topic file and flags each said of a topic: topics.layers.Layers, as JSON.
topic_layers = Table("topic_layers", metadata, _name("topic"), _required("layers", Text))

examples = Table(
    "examples",
    metadata,
    _name("topic"),
    _name("source"),
    _required("relevant", Boolean),
    Column("key", Int64),
    _required("title", Text),
    Column("text", Text),
    _required("is_label", Boolean),
)

# What a topic's classifier and strategy have learned.
states = Table(
    "states",
    metadata,
    _name("topic"),
    _name("part"),
    _required("revision", Integer),
    _required("pages", Int64),  # how many pages the store held when it was learned
    _required("arrays", LargeBinary),
)

runs = Table(
    "runs",
    metadata,
    _serial("id"),
    _required("spider", Text),  # the dotted path of its class
    _required("options", Text),  # JSON
    _required("started_at", Double),
    _required("seen_at", Double),
    Column("stopped_because", Text),
    _required("fetched", Int64),
    _required("relevant", Int64),
)

# Every request ever seen; the columns are records.entry.Entry.
queue = Table(
    "queue",
    metadata,
    _key(),
    _required("url", Text),
    _required("host", Text),
    _required("kind", Text),
    _required("state", Text),
    _required("depth", Integer),
    Column("parent", Int64),
    Column("spider", Text),
    Column("request", Text),
    Column("due_at", Double),
    _required("attempts", Integer),
    _required("redirects", Integer),
    Column("redirect_to", Int64),
    Column("reason", Text),
    Column("etag", Text),
    Column("last_modified", Text),
    _partial_index("queue_due", "state", "due_at", where="state <> 'queued'"),
)

# A row means that the URL is in the topic's scope. It stays after the fetch, as something to learn from.
evidence = Table(
    "evidence",
    metadata,
    _name("topic"),
    _key(),
    _required("host", Text),
    _required("score", Double),
    _required("bonus", Double),
    _required("waiting", Boolean),
    _required("data", LargeBinary),
    _partial_index("evidence_best", "topic", "host", "score", where="waiting"),
    sqlite_with_rowid=False,
)

pages = Table(
    "pages",
    metadata,
    _serial("number"),  # the order of first fetching
    Column("key", Int64, nullable=False, unique=True),
    _required("url", Text),
    _required("host", Text),
    _required("title", Text),
    _required("sequence", Int64),  # its latest version
    _required("digest", Int64),  # of its body
    _required("fetched_at", Double),
    _required("checked_at", Double),
    _required("follow_links", Boolean),
    _required("gone", Boolean),  # it answered 404 or 410 at its last revisit
    Column("copy_of", Int64),  # the key of the page that it repeats
    _required("noindex", Boolean),
    _required("checks", Double),  # these three are records.page.ChangeHistory
    _required("changes", Double),
    _required("days", Double),
    _required("title_key", Int64),  # these two find the pages that it may be a copy of
    _required("length", Integer),
    Index("pages_namesakes", "title_key", "length"),
    _partial_index("pages_copies", "copy_of", where="copy_of IS NOT NULL"),
)

# What learning reads, apart from `pages` so that scanning those stays cheap.
features = Table(
    "features",
    metadata,
    _key("number"),
    _required("targets", LargeBinary),  # the keys that it links to, as 64-bit integers: the link graph
    _required("terms", LargeBinary),
)

# The latest redirect of a request, or the response from which its page's latest version was rendered.
responses = Table(
    "responses",
    metadata,
    _key(),
    _required("url", Text),
    _required("fetched_at", Double),
    _required("status", Integer),
    _required("headers", Text),  # JSON
    Column("body", LargeBinary),  # compressed
)

versions = Table(
    "versions",
    metadata,
    _serial("sequence"),  # the change sequence
    Column("key", Int64, nullable=False, index=True),
    _required("change", Text),
    _required("fetched_at", Double),
    _required("status", Integer),
    _required("headers", Text),  # JSON
    Column("page", LargeBinary),  # JSON, compressed: title, text, and links with their anchors
    Column("body", LargeBinary),  # compressed
    _partial_index("versions_pruned", "key", where="body IS NULL AND page IS NOT NULL"),
    sqlite_autoincrement=True,
)

verdicts = Table(
    "verdicts",
    metadata,
    _name("topic"),
    _key(),
    _required("score", Double),
    _required("relevant", Boolean),
    sqlite_with_rowid=False,
)

items = Table(
    "items",
    metadata,
    _serial("id"),
    Column("key", Int64, index=True),  # the request whose callback made it
    _required("created_at", Double),
    Column("ended_at", Double),  # when a later fetch no longer gave it; None while it is current
    _required("type", Text),
    _required("fields", Text),  # JSON
)

# Which version of a page was looked at for a topic's media, and a digest of the topic's settings for them.
media_scans = Table(
    "media_scans", metadata, _name("topic"), _key(), _required("sequence", Int64), _required("settings", Text)
)

media_links = Table(
    "media_links", metadata, _key("page"), _key("position"), _required("key", Int64), _required("description", Text)
)

media_files = Table(
    "media_files",
    metadata,
    _key(),
    _required("url", Text),
    _required("ending", Text),  # such as jpg
    _required("size", Int64),
    _required("sha256", Text),
    _required("fetched_at", Double),
    _required("body", LargeBinary),
)

robots = Table("robots", metadata, _name("origin"), _required("fetched_at", Double), _required("body", LargeBinary))

# A row for each host that is resting for long, and in a shared crawl for every host.
hosts = Table(
    "hosts",
    metadata,
    _name("host"),
    Column("worker", Int64),
    Column("mark", Int64, nullable=False, index=True),  # rises when another worker changes the host's queue
    _required("backoff_until", Double),
)

# The columns are store.workers.Worker, and the end of its lease on all its hosts.
workers = Table(
    "workers",
    metadata,
    _serial("id"),
    _required("run", Int64),
    _required("is_busy", Boolean),
    _required("reserved", Int64),
    _required("seen", Int64),
    _required("best", Text),
    _required("expires_at", Double),
)

# Patterns of URLs that turned out to have no end.
traps = Table("traps", metadata, _name("pattern"))

# Parameters that may be session ids; the columns are store.traps.Parameter.
session_parameters = Table(
    "session_parameters",
    metadata,
    _name("name"),
    _required("same", Integer),
    _required("different", Integer),
    _required("is_session", Boolean),
)

# The key of a URL without such a parameter, and of the first URL that had it.
session_urls = Table("session_urls", metadata, _key("bare"), _required("key", Int64))

# URLs whose last answer was unlike a page, or unlike the stored one; the columns are store.doubts.Doubt.
doubts = Table(
    "doubts",
    metadata,
    _key(),
    Column("answer", Int64, nullable=False, index=True),
    _required("since", Double),
    _required("checks", Integer),
)

# The host names of all the seeds ever given, for the address guard.
seeded_names = Table("seeded_names", metadata, _name("name"))

# The sites that were ever read with an account. Their pages stay private after the login is gone.
login_sites = Table("login_sites", metadata, _name("site"), _required("is_scanned", Boolean))

# What such a site's own links say of a URL: a pages.login_actions.Sign.
login_links = Table("login_links", metadata, _key(), _required("sign", Integer))

# The requests from which the account was withheld.
login_strangers = Table("login_strangers", metadata, _key(), _required("withheld", Boolean))

# Links that were not queued, counted by reason.
passed_links = Table("passed_links", metadata, _name("reason"), _required("count", Int64))

# The search forms that a topic may fill in; the columns are store.forms.StoredForm.
forms = Table(
    "forms",
    metadata,
    _name("topic"),
    _key(),
    Column("host", Text, nullable=False, index=True),
    _required("page", Int64),
    _required("definition", Text),  # JSON
    _required("promise", Double),
    _required("due", Int64),
    Column("awaited", Int64, index=True),
    _required("errors", Integer),
    Column("closed_because", Text),
)

# After the first two, the columns are store.forms.Query.
form_queries = Table(
    "form_queries",
    metadata,
    _name("topic"),
    _key("form"),
    _key("number"),
    _required("filling", Text),  # JSON
    Column("reply", Text),
    Column("reason", Text),
    _required("pages", Integer),
    _required("results", LargeBinary),  # 64-bit keys
)

# What the user asks of a crawl from outside it.
commands = Table(
    "commands",
    metadata,
    _serial("id"),
    Column("topic", Text),  # None means every topic
    _required("verb", Text),
    _required("value", Text),
    _required("applied", Boolean),
)
