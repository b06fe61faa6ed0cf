"""What a new version changes, without the blocks that are known to change by themselves."""

from dataclasses import replace

from focused.crawling.commit.templates import template_of
from focused.crawling.step import Step
from focused.frontier.revisits import DAY
from focused.pages.differences import Version, edits_between, is_counting
from focused.pages.fingerprints import digest_of
from focused.records.event import Edit
from focused.records.page import Page
from focused.store.pages import StoredPage
from focused.topics.ignoring import patterns_in

_RISES_OF_A_COUNTER = 5


def edits_to_report(step: Step, stored: StoredPage, old: Page, new: Page) -> list[Edit]:
    """It also learns from them: a block that changes at check after check does so by itself."""
    watching, ignored = step.db.watching, [each for topic in step.topics for each in topic.definition.ignore]
    old, new = map(template_of(step.db, stored.host).stripped, (replace(old, continued=[]), new))
    versions = Version(old, stored.fetched_at), Version(new, step.now)
    edits = edits_between(*versions, patterns_in(ignored))
    if not (shapes := {edit.shape: edit.is_routine for edit in edits if edit.shape}):
        return edits
    last = watching.differences([stored.sequence]).get(stored.sequence)
    if last and stored.fetched_at == stored.checked_at:
        again = {edit.shape: shapes[edit.shape] for edit in last.edits if edit.shape in shapes}
        watching.count_repeats(stored.host, stored.key, again)
    restless = watching.restless(stored.host)
    for edit in edits:
        if edit.is_routine and edit.shape not in restless and _rises_everywhere(step, stored.host, edit):
            watching.mark_restless(stored.host, stored.key, edit.shape)
            restless.add(edit.shape)
    return [edit for edit in edits if edit.shape not in restless]


def _rises_everywhere(step: Step, host: str, edit: Edit) -> bool:
    """A counter rises on many pages in one day, each by its own figures. An edit of them all has the same on each."""
    if not (edit.shape and is_counting(edit.old, edit.new)):
        return False
    rise = digest_of(f"{edit.old} {edit.new}")
    return step.db.watching.count_rise(host, edit.shape, rise, int(step.now // DAY)) >= _RISES_OF_A_COUNTER
