"""Which pages a topic renders."""

from pydantic import Field

from focused.topics.extension import FeatureFields
from focused.topics.fields import Patterns


class BrowserFields(FeatureFields):
    render: bool = Field(False, description="Run the scripts of pages that come back empty; needs the browser extra.")
    render_urls: Patterns = Field([], description="Run the scripts of pages that match these regular expressions.")

    @property
    def needs_browser(self) -> bool:
        return self.render or bool(self.render_urls)
