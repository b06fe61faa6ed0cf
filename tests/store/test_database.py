import pytest

from focused.records.entry import Entry
from focused.records.errors import FocusedError
from focused.store import Store, migrations, schema
from focused.store.sql import upsert

ENTRY = Entry.of("http://example.org/")


def test_a_transaction_that_fails_leaves_nothing(store):
    with pytest.raises(ZeroDivisionError), store.write() as db:
        db.queue.add([ENTRY])
        raise ZeroDivisionError
    with store.read() as db:
        assert db.queue.entry(ENTRY.key) is None


def test_a_reader_works_during_a_write(store, address):
    with store.write() as writing:
        writing.queue.add([ENTRY])
        with Store.open(address) as other, other.read() as db:
            assert db.queue.entry(ENTRY.key) is None


def test_a_newer_format_is_refused(store, address):
    with store.write() as db:
        upsert(db.connection, schema.meta, [("schema", "99")])
    with pytest.raises(FocusedError, match="format 99"):
        Store.open(address)


def test_an_older_format_is_migrated_once(store, address, monkeypatch):
    steps = []
    monkeypatch.setitem(migrations.STEPS, schema.VERSION, steps.append)
    monkeypatch.setattr(schema, "VERSION", schema.VERSION + 1)
    Store.open(address).close()
    Store.open(address).close()
    assert len(steps) == 1


def test_a_damaged_store(tmp_path):
    (tmp_path / "store.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(FocusedError, match="not a database"):
        Store.open(tmp_path)
