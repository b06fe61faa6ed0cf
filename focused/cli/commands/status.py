"""`focused status`."""

import json

from focused.cli.common import JsonOption, StoreOption, TopicOption
from focused.language.display import printable
from focused.service.stores import reading


def status(store: StoreOption = None, topic: TopicOption = None, as_json: JsonOption = False) -> None:
    """Count what a store holds, and say why pages were skipped."""
    from focused.service.status import read_status

    with reading(store) as db:
        found = read_status(db, topic)
    if as_json:
        print(json.dumps(found.row(), ensure_ascii=False))
        return
    share = f"  ({found.relevant / found.fetched:.0%})" if found.fetched else ""
    lines = [f"topics    {', '.join(found.topics)}", f"fetched   {found.fetched:,}"]
    lines += [f"relevant  {found.relevant:,}{share}", f"queued    {found.queued:,}"]
    lines += [f"left      about {found.remaining:,} more relevant pages"] if found.remaining is not None else []
    others = {"copies": found.copies, "gone": found.gone}
    others |= {name: count for name, count in found.of_features.items() if isinstance(count, int)}
    lines += [f"{name:<8}  {count:,}" for name, count in others.items() if count]
    for title, counts in (
        ("failed", found.failures),
        ("skipped", found.skipped),
        ("links not queued", found.links_not_queued),
    ):
        lines.append(f"{title:<8}  {sum(counts.values()):,}")
        lines += [f"  {count:>8,}  {reason}" for reason, count in counts.items()]
    ending = f"stopped because {found.stopped_because}" if found.stopped_because else "is running, or was killed"
    print(printable("\n".join([*lines, *found.advice(), f"The last run {ending}."])))
