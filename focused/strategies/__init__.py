"""How links are scored. A strategy of your own needs the names exported here, and no others."""

from focused.records.evidence import Evidence, Layout
from focused.strategies.base import Strategy
from focused.strategies.batches import Candidates, Links, Visit
from focused.strategies.view import CrawlView

__all__ = ["Candidates", "CrawlView", "Evidence", "Layout", "Links", "Strategy", "Visit"]
