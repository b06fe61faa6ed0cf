from importlib.resources import files
from pathlib import Path

from scrapy.commands import genspider


class Command(genspider.Command):
    """`scrapy genspider`, with the template `site` beside the stock ones, which TEMPLATES_DIR would hide."""

    def _find_template(self, template: str) -> Path | None:
        if template == "site":
            template = str(files("focused.spiders") / "templates" / "site.tmpl")
        return super()._find_template(template)

    def _list_templates(self) -> None:
        super()._list_templates()
        print("  site")
