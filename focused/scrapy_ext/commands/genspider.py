from importlib.resources import files
from pathlib import Path

from scrapy.commands import genspider

from focused.records.feature import features


class Command(genspider.Command):
    """`scrapy genspider`, with the features' templates beside the stock ones, which TEMPLATES_DIR would hide."""

    def _find_template(self, template: str) -> Path | None:
        return super()._find_template(str(_templates().get(template, template)))

    def _list_templates(self) -> None:
        super()._list_templates()
        for name in _templates():
            print(f"  {name}")


def _templates() -> dict[str, Path]:
    folders = (Path(str(files(feature.package)), "templates") for feature in features())
    return {path.stem: path for folder in folders for path in folder.glob("*.tmpl")}
