"""A store in PostgreSQL, which several workers can share."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, func, make_url, select, text
from sqlalchemy.exc import ArgumentError

from focused.records.errors import FocusedError
from focused.records.extras import require_extra
from focused.records.reason import Message

SCHEMES = ("postgresql://", "postgres://")
WRITERS_LOCK = 0x666F6375  # any number that no other program in this database uses
# Sequence numbers are drawn in one order and committed in another. So a step that writes beside others holds a lock on
# 2**62 plus a number that all of its own will exceed, and readers stop at the lowest such number.
_LAST = "(SELECT coalesce(max(sequence), 0) FROM versions)"
_BESIDE = f"pg_advisory_xact_lock_shared({WRITERS_LOCK}), pg_advisory_xact_lock_shared({2**62} + {_LAST})"
_SETTLED = f"""
    SELECT least({_LAST}, min((classid::bigint << 32 | objid::bigint) - {2**62})) FROM pg_locks
    WHERE locktype = 'advisory' AND objsubid = 1 AND classid::bigint >> 30 = 1
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"""
# A crawl finds its rows by their keys. The planner's figures lag behind tables that grow so fast, and it would scan.
_BY_INDEX = ", ".join(
    f"set_config('{name}', 'off', true)"
    for name in ("enable_seqscan", "enable_bitmapscan", "enable_hashjoin", "enable_mergejoin", "jit")
)
_LOCK_NUMBERS = text(f"SELECT pg_advisory_xact_lock({WRITERS_LOCK}, n) FROM unnest(CAST(:numbers AS integer[])) AS n")
_CONNECTION = {"connect_timeout": 10, "keepalives_idle": 10, "keepalives_interval": 5, "tcp_user_timeout": 30_000}
_CONNECTION_ENCODING = {"client_encoding": "utf8"}  # or the driver gives bytes, and the encoding cannot even be asked


def parse(address: str) -> URL:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    if url is None or "@" in (url.host or ""):  # what is wrong may be the password, so it is not shown
        raise FocusedError("the store's address is not postgresql://USER:PASSWORD@HOST:PORT/DATABASE; write @ as %40")
    return url


def shown(url: URL) -> str:
    """Without its password, and still an address that works where PGPASSWORD or ~/.pgpass gives that."""
    secrets = [name for name in url.query if "password" in name]
    return url._replace(password=None).difference_update_query(secrets).render_as_string()


def open_database(url: URL) -> Engine:
    defaults = {name: value for name, value in _CONNECTION.items() if name not in url.query}
    require_extra("postgres", Message("a PostgreSQL store"))
    from psycopg import Cursor, IsolationLevel, pq

    class BinaryCursor(Cursor[Any]):
        """Or the server would spell out every page and every row of evidence in hexadecimal."""

        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options)
            self.format = pq.Format.BINARY

    arguments = defaults | _CONNECTION_ENCODING
    engine = create_engine(url.set(drivername="postgresql+psycopg"), connect_args=arguments, pool_pre_ping=True)

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        options, driver = connection.get_execution_options(), connection.connection.driver_connection
        assert driver
        # SQLAlchemy reads the catalogue as text, so only a crawl's steps have it.
        driver.cursor_factory = BinaryCursor if options.get("beside") else Cursor
        driver.read_only = not options.get("writes")
        driver.isolation_level = IsolationLevel.REPEATABLE_READ if driver.read_only else IsolationLevel.READ_COMMITTED
        if options.get("writes"):
            # A writer that is frozen, or whose machine is gone, must not keep the others from their turn.
            patience = f"set_config('idle_in_transaction_session_timeout', '{options.get('patience_ms', 0):d}', true)"
            locks = f"{_BY_INDEX}, {_BESIDE}" if options.get("beside") else f"pg_advisory_xact_lock({WRITERS_LOCK})"
            connection.exec_driver_sql(f"SELECT {patience}, {locks}")
        elif options.get("by_index"):
            connection.exec_driver_sql(f"SELECT {_BY_INDEX}")

    return engine


def check_encoding(connection: Connection, name: str) -> None:
    encoding = connection.exec_driver_sql("SHOW server_encoding").scalar_one()
    if encoding != "UTF8":
        raise FocusedError(
            f"the database {name} has the encoding {encoding}, and pages need UTF8: "
            "make one with `createdb --encoding=UTF8 --locale=C --template=template0`"
        )


def store_as_given(connection: Connection) -> None:
    """The server would try to compress these, which is slow, and gains little on what is packed already."""
    connection.exec_driver_sql("ALTER TABLE versions ALTER page SET STORAGE EXTERNAL, ALTER body SET STORAGE EXTERNAL")
    connection.exec_driver_sql("ALTER TABLE features ALTER terms SET STORAGE EXTERNAL")


def size(connection: Connection) -> int:
    return int(connection.exec_driver_sql("SELECT pg_database_size(current_database())").scalar_one())


def compact(engine: Engine) -> None:
    """The space is used again by new pages; giving it to the system would lock the crawl out."""
    connection = engine.raw_connection()
    driver = connection.driver_connection
    assert driver
    connection.detach()
    with driver:
        driver.autocommit = True
        driver.execute("VACUUM versions")


def take_turn(connection: Connection, name: str, waits: bool = False) -> bool:
    """It lasts as long as the transaction."""
    lock = func.pg_advisory_xact_lock if waits else func.pg_try_advisory_xact_lock
    return bool(connection.scalar(select(lock(func.hashtext(name)))) or waits)


def lock_numbers(connection: Connection, numbers: Collection[int]) -> None:
    """In one order for all, so that none waits in a circle."""
    if numbers:
        connection.execute(_LOCK_NUMBERS, {"numbers": sorted({number % 2**31 for number in numbers})})


def settled_sequence(connection: Connection) -> int:
    return int(connection.exec_driver_sql(_SETTLED).scalar_one())
