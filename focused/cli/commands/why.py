"""`focused why`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from focused.cli.common import JsonOption, StoreOption, TopicOption, typed_url
from focused.language.display import json_line, printable
from focused.service.stores import reading

if TYPE_CHECKING:
    from focused.service.explain import Assessment, Explanation


def why(
    url: Annotated[str, Argument(metavar="URL", help="Any URL, fetched or not.")],
    store: StoreOption = None,
    topic: TopicOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show how a URL was found and scored, or why it was not fetched."""
    from focused.service.explain import Explainer

    with reading(store) as db:
        found = Explainer(db, topic).explain(typed_url(url))
    print(json_line(asdict(found)) if as_json else printable("\n".join(_for_people(found))))


def _for_people(found: "Explanation") -> list[str]:
    state = "fetched" if found.state == "done" else found.state
    lines = [found.url, ": ".join(filter(None, [state, found.reason]))]
    if found.path:
        lines += ["", "found through"]
        lines += [f"  {hop.url}" + (f'  by the link "{hop.anchor}"' if hop.anchor else "") for hop in found.path]
    for assessment in found.topics:
        if facts := _facts(assessment):
            lines += ["", f"topic {assessment.topic}", *(f"  {fact}" for fact in facts)]
    return lines


def _facts(assessment: "Assessment") -> list[str]:
    facts = [assessment.note] if assessment.note else []
    if assessment.label is not None:
        facts.append(f"you judged it {'relevant' if assessment.label else 'not relevant'}")
    elif verdict := assessment.verdict:
        facts.append(f"{'relevant' if verdict.relevant else 'not relevant'}, with a score of {verdict.score:.2f}")
    if assessment.link_score is not None:
        facts.append(f"link score {assessment.link_score:.4g}")
    return facts + [f"  {value:>9.3f}  {name}" for name, value in assessment.evidence]
