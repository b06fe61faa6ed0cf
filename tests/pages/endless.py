"""A feature that never finishes reading one page, however quick the machine."""

from focused.pages.hooks import PageHook
from focused.records.feature import Feature


class Endless(PageHook):
    def read(self, draft):
        while draft.window_title == "Endless":
            pass


FEATURE = Feature("tests.pages", page_hook="endless:Endless")
