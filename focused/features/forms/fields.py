"""Whether and how a topic fills in forms."""

from typing import Annotated

from pydantic import Field

from focused.topics.extension import FeatureFields
from focused.topics.fields import Hint, ValueSets

_Count = Annotated[int, Hint(needs="fill_forms")]
# Search forms have fields of these names too.
_Values = Annotated[ValueSets, Hint("JSON", needs="fill_forms", own_keys=("name", "keywords", "model"))]


class FormFields(FeatureFields):
    fill_forms: bool = Field(
        False, description="Fill in the search forms of the topic's sites, and follow the results."
    )
    form_values: _Values = Field({}, description="Values for form fields by their labels, as a table or JSON.")
    max_queries_per_form: _Count = Field(50, ge=1, le=1000, description="The most queries to send to one form.")
    max_pages_per_query: _Count = Field(
        10, ge=1, le=1000, description="The most pages of results to read for one query."
    )
