"""Forms: reading them, and telling which ones search."""

from typing import Any

from focused.features.forms.markup.classifier import is_searchable
from focused.features.forms.markup.form import Form
from focused.features.forms.markup.reading import FormReader
from focused.features.forms.markup.safety import refusal
from focused.pages.formats import is_html
from focused.records.page import Download


def find_forms(download: Download) -> list[Form]:
    """Every form, in page order."""
    return FormReader(download).forms() if is_html(download) else []


def describe(form: Form) -> dict[str, Any]:
    fields = [
        {"name": each.name, "type": each.type, "label": each.label, "values": each.values}
        | {"options": [option._asdict() for option in each.options]}
        for each in form.fields
    ]
    row = {"action": form.action, "method": form.method, "searchable": is_searchable(form)}
    return row | {"refusal": (reason := refusal(form)) and str(reason), "fields": fields}
