"""Finding the search forms of a site, and filling them in."""

from focused.records.feature import Feature, RequestKind

FORM = "form"  # the kind of a form's submission, and of the later pages of its results

FEATURE = Feature(
    __name__,
    reasons="reasons",
    fields="fields:FormFields",
    kinds={FORM: RequestKind(is_managed=True)},
    crawl_hook="crawl_hook:FormSource",
    tables="tables",
    report="report:FormReport",
    command="command:forms",
)
