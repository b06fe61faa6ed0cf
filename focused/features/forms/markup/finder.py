"""Finding the search forms of many pages. A site repeats its forms on every page, so each is read once."""

import re
from collections import OrderedDict

from focused.features.forms.markup.classifier import is_searchable
from focused.features.forms.markup.form import Form
from focused.features.forms.markup.reading import FormReader
from focused.pages.formats import is_html
from focused.records.page import Download
from focused.records.urls import origin_of

_MARKUP = re.compile(rb"<form\b.*?(?:</form|\Z)", re.IGNORECASE | re.DOTALL)
_RELATIVE_ACTION = re.compile(rb"""\baction\s*=\s*["']?(?!https?:)[\w.]""", re.IGNORECASE)
_REMEMBERED, _FORMS_A_PAGE = 500, 20


class SearchFormFinder:
    def __init__(self) -> None:
        self._known: OrderedDict[int, dict[int, Form]] = OrderedDict()

    def find(self, download: Download | None) -> dict[int, Form]:
        """By key. The forms may have been read from an earlier page that had the same."""
        if download is None or not (markup := b"".join(_MARKUP.findall(download.body))) or not is_html(download):
            return {}
        folder = download.url.partition("?")[0].rpartition("/")[0]
        digest = hash((folder if _RELATIVE_ACTION.search(markup) else origin_of(download.url), markup))
        if digest not in self._known:
            forms = FormReader(download).forms(_FORMS_A_PAGE)
            self._known[digest] = {form.key: form for form in forms if is_searchable(form)}
            if len(self._known) > _REMEMBERED:
                self._known.popitem(last=False)
        self._known.move_to_end(digest)
        return self._known[digest]
