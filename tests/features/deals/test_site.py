import re
import subprocess
import sys
from decimal import Decimal

import pytest

from focused.demo.goods import GOODS
from focused.records.errors import FocusedError
from focused.spiders import css, regex, xpath
from tests.harness import ROOT

pytestmark = pytest.mark.one_database


@pytest.fixture
def run(focused, address):
    return lambda spider, *flags: focused("crawl", "--spider", spider, "--store", address, "--delay", 0, *flags)


def test_the_two_examples_share_a_store(shops, run, deals):
    run("demo-attic", "--seeds", shops.sites[2].origin).ok()
    run("demo-alley", "--seeds", shops.sites[4].origin).ok()
    rows = {row["url"]: row for row in deals()}
    assert rows.keys() == {shops.url(shop, good) for shop in (2, 4) for good in range(6)}
    attic, alley = rows[shops.url(2, 0)], rows[shops.url(4, 0)]
    assert (attic["brand"], attic["gtin"], attic["availability"]) == ("Larkwave", f"0{GOODS[0].gtin}", "in_stock")
    assert (Decimal(alley["price"]), alley["currency"]) == (shops.price(4, 0), "CNY")


@pytest.mark.parametrize(("pages", "goods"), [(100, 6), (1, 4)], ids=["product pages", "one listing"])
def test_the_tutorial(shops, run, deals, tmp_path, pages, goods):
    tutorial = (ROOT / "docs/spiders.md").read_text().partition("## Tutorial")[2]
    (tmp_path / "alley.py").write_text(re.search(r"```python\n(.*?)```", tutorial, re.DOTALL)[1])
    run("alley.AlleySpider", "--seeds", f"{shops.sites[4].origin}/shelf/audio", "--max-pages", pages).ok()
    found = {row["url"]: (Decimal(row["price"]), row["currency"]) for row in deals()}
    assert found == {shops.url(4, good): (shops.price(4, good), "CNY") for good in range(goods)}


def test_genspider_gives_a_working_spider(shops, start, address, deals, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/__init__.py").touch()
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = mine.settings\n")
    (tmp_path / "mine/settings.py").write_text(
        'COMMANDS_MODULE = "focused.scrapy_ext.commands"\nNEWSPIDER_MODULE = "mine"\nSPIDER_MODULES = ["mine"]\n'
    )
    generate = ["genspider", "-t", "site", "bright", shops.sites[0].origin]
    for command in (generate, ["crawl", "bright", "-a", f"store={address}", "-a", "delay=0"]):
        subprocess.run([sys.executable, "-m", "scrapy", *command], cwd=tmp_path, check=True, capture_output=True)
    assert len(deals()) == len(GOODS)
    assert {"basic", "site"} <= set(start("scrapy", "genspider", "--list").wait().ok().out.split())


@pytest.mark.parametrize(("rule", "query"), [(css, "p["), (xpath, "//p["), (regex, "(")])
def test_a_bad_rule_is_refused_at_once(rule, query):
    with pytest.raises(FocusedError, match="is not valid"):
        rule(query)


@pytest.mark.parametrize(("fields", "word"), [("{'prise': css('b')}", "price"), ("{'price': 'b'}", "constant")])
def test_a_bad_field_is_refused(run, tmp_path, fields, word):
    source = f"from focused.spiders import *\nclass Bad(SiteSpider):\n name = 'bad'\n fields = {fields}"
    (tmp_path / "bad.py").write_text(source)
    run("bad.Bad").refused(word)
