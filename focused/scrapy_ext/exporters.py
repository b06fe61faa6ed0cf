"""What Scrapy's `-O pages.csv` writes with."""

from collections.abc import Iterable
from typing import Any

from scrapy.exporters import CsvItemExporter

from focused.export.formats import spreadsheet_cell


class SpreadsheetExporter(CsvItemExporter):
    """CSV in which no crawled text can become a formula."""

    def _build_row(self, values: Iterable[Any]) -> Iterable[Any]:
        # Here rather than in serialize_field, which the headings and bytes would get past.
        return map(spreadsheet_cell, super()._build_row(values))
