import csv

from tests.harness import BIRDS, html


def test_scrapys_csv_has_no_formula(serve, start, address, tmp_path):
    web = serve({"/": html("=cmd() bird", f"@SUM(1) {BIRDS}")})
    arguments = ["-a", "keywords=bird,nest", "-a", f"seeds={web.url()}", "-a", f"store={address}", "-a", "delay=0"]
    start("scrapy", "crawl", "topic", *arguments, "-O", tmp_path / "p.csv").wait().ok()
    (row,) = csv.DictReader((tmp_path / "p.csv").open(encoding="utf-8"))
    assert row["title"] == "'=cmd() bird" and row["text"].startswith("'@SUM")
