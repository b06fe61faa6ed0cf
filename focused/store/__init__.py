"""The store: the only truth about a crawl."""

from focused.store.database import Database, Store

__all__ = ["Database", "Store"]
