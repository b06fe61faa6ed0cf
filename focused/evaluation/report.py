"""A comparison as a table, as JSON rows and as a plot."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from focused.evaluation.comparison import Comparison
from focused.evaluation.contenders import BASELINE
from focused.evaluation.measures import Spread
from focused.export.files import replacing
from focused.records.errors import FocusedError
from focused.records.extras import require_extra

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PLOT_FORMATS = (".png", ".svg", ".pdf")
_OFTEN_MISSING = 0.2


def json_rows(comparison: Comparison) -> Iterator[dict[str, Any]]:
    whole = asdict(comparison)
    standings = whole.pop("standings")
    return (standing | whole for standing in standings)


def table(comparison: Comparison) -> str:
    rows = [("strategy", "harvest rate", "recall", "fetched", "saved", "missing", "CPU a page")]
    for each in comparison.standings:
        saved = "-" if each.saved is None else f"{each.saved:.0%}"
        rest = (f"{each.fetched:,.0f}", saved, f"{each.missing:.0%}", f"{each.cpu_ms:.1f} ms")
        rows.append((each.strategy, _spread(each.harvest_rate), _spread(each.recall), *rest))
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = ["  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows]
    truth = "the classifier's verdicts"
    if comparison.truth == "labels":
        truth = f"the labels file, which covers {comparison.labelled:,} stored pages"
    heading = [
        f"Topic {comparison.topic}: {comparison.relevant:,} of {comparison.stored:,} stored pages are relevant.",
        f"Truth: {truth}.",
        f"Replays of {comparison.pages:,} pages from {comparison.start} seeds; seed sets: {comparison.rounds}.",
    ]
    notes = [
        "In brackets: the lowest and highest over the seed sets.",
        f"saved: irrelevant fetches, against {BASELINE}. missing: wanted pages that the store lacks.",
    ]
    if any(each.missing > _OFTEN_MISSING for each in comparison.standings):
        notes.append("With so many missing, the figures favour the store's own crawl. Crawl further, breadth-first.")
    return "\n".join([*heading, "", *lines, "", *notes])


def check_plot_file(path: Path) -> None:
    if path.suffix.lower() not in _PLOT_FORMATS:
        raise FocusedError(f"cannot plot to {path}: its name must end in {', '.join(_PLOT_FORMATS)}")
    if not path.parent.is_dir():
        raise FocusedError(f"cannot write {path}: there is no folder {path.parent}")
    require_extra("plot", "--plot")


def plot(comparison: Comparison, path: Path) -> None:
    """Harvest rate and recall against pages fetched. The bands span the seed sets."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 4.5), layout="constrained")
    for axes, name in zip(figure.subplots(1, 2), ("harvest_rate", "recall"), strict=True):
        for place, each in enumerate(comparison.standings):
            pages, spreads = [at.pages for at in each.curve], [getattr(at, name) for at in each.curve]
            colour = draw_line(axes, place, each.strategy, pages, [spread.mean for spread in spreads])
            low, high = [spread.low for spread in spreads], [spread.high for spread in spreads]
            axes.fill_between(pages, low, high, color=colour, alpha=0.3 / len(comparison.standings), linewidth=0)
        axes.set(xlabel="pages fetched", ylabel=name.replace("_", " "), xlim=(0, comparison.pages), ylim=(0, 1.02))
    figure.legend(handles=figure.axes[0].lines, loc="outside right center", frameon=False)
    figure.suptitle(f"{comparison.start.capitalize()} seeds, by the {comparison.truth}")
    with replacing(path) as unfinished:
        figure.savefig(unfinished, format=path.suffix[1:].lower())


def draw_line(axes: "Axes", place: int, name: str, across: Sequence[float], up: Sequence[float]) -> str:
    """Each place in the ranking has a look of its own. Returns the colour."""
    colour, dashes = f"C{place % 10}", ("-", "--", ":")[place // 10 % 3]
    axes.plot(across, up, dashes, color=colour, label=name, linewidth=1.3 if place else 2.5)
    axes.grid(alpha=0.25)
    return colour


def _spread(spread: Spread) -> str:
    return f"{spread.mean:.2f} ({spread.low:.2f}–{spread.high:.2f})"
