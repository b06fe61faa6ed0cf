"""When a run has done enough."""

from collections import deque
from collections.abc import Sequence

from focused.records.reason import Reason
from focused.records.reasons import LITTLE_LEFT, PAGES_FETCHED, RAN_DRY, RELEVANT_FOUND, STORE_FULL, TIME_UP
from focused.topics.options import Options

# With no limit given, the run ends when this many pages in a row held fewer relevant ones than that.
_DRY_PAGES, _DRY_RELEVANT = 500, 5
# It ends sooner if so many held none, and the estimate of what is left is this small beside a sizeable find.
_QUIET_PAGES, _LITTLE, _SIZEABLE = 100, 0.1, 10


class Budget:
    """Only pages count. A redirect, a failure or a robots.txt gives its place back."""

    def __init__(self, options: Options, started_at: float) -> None:
        self.options = options
        self.started_at = started_at
        self.fetched = 0
        self.relevant = 0
        self.store_size = 0
        self._recent: deque[bool] = deque(maxlen=_DRY_PAGES)
        self._quiet = 0  # pages since the last relevant one
        self._dry_because: Reason | None = None

    def note(self, were_relevant: list[bool], estimates: Sequence[tuple[int, float] | None]) -> None:
        """Each topic's estimate has the relevant pages found, and those left."""
        self._recent += were_relevant
        self._quiet = were_relevant[::-1].index(True) if any(were_relevant) else self._quiet + len(were_relevant)
        nearly_done = [each for each in estimates if each and each[0] >= _SIZEABLE and each[1] <= _LITTLE * each[0]]
        if len(self._recent) == _DRY_PAGES and sum(self._recent) < _DRY_RELEVANT:
            self._dry_because = RAN_DRY(_DRY_RELEVANT, _DRY_PAGES)
        elif self._quiet >= _QUIET_PAGES and len(nearly_done) == len(estimates):
            self._dry_because = LITTLE_LEFT(_QUIET_PAGES)
        else:
            self._dry_because = None

    @property
    def only_revisits(self) -> bool:
        """A watch does not end when its topic runs dry. It follows links again when it finds a relevant page."""
        return bool(self.options.refresh or (self.options.watch and self._dry_because))

    def has_room(self, out: int) -> bool:
        """Whether one more request could be over a limit, if it and all those that are out succeed."""
        limits = ((self.options.max_pages, self.fetched), (self.options.max_relevant, self.relevant))
        return all(limit is None or count + out < limit for limit, count in limits)

    def spent_because(self, now: float) -> Reason | None:
        options = self.options
        if options.max_pages and self.fetched >= options.max_pages:
            return PAGES_FETCHED(options.max_pages)
        if options.max_relevant and self.relevant >= options.max_relevant:
            return RELEVANT_FOUND(options.max_relevant)
        if options.max_time and now - self.started_at >= options.max_time:
            return TIME_UP(f"{options.max_time:g}")
        if options.max_store_size and self.store_size >= options.max_store_size:
            return STORE_FULL(options.max_store_size.human_readable(True))
        has_limit = options.max_pages or options.max_relevant or options.max_time or options.refresh or options.watch
        return None if has_limit or options.exhaustive else self._dry_because
