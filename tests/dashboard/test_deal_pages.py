import csv
import io
import re

import pytest

from focused.store import Store
from tests.features.deals.stock import fill, put


@pytest.fixture
def shown(dashboard, tmp_path, hostile):
    with Store.open(tmp_path / "crawls" / "shops", create=True) as store:
        fill(store)
        put(store, "https://d.example/", {"name": hostile, "price": 9, "category": hostile, "promotion": hostile})
    return dashboard()


def text(response):
    assert response.status == 200
    return response.read().decode()


def test_the_api(shown):
    (drop,) = shown.api("/shops/deals?drops=true")
    assert (drop["price"], drop["discount"]) == ("70", 0.3)
    assert [row["price"] for row in shown.api(f"/shops/products/{drop['product']}")] == ["70", "100", "100"]
    assert len(shown.api("/shops/deals?category=audio&max_price=70")) == 3
    assert "must be an amount" in shown.api("/shops/deals?min_price=cheap", status=400)["detail"]
    shown.api("/shops/products/999", status=404)


def test_the_pages(shown):
    page = text(shown.ask("/crawls/shops/deals"))
    assert page.index("Acme K1 kettle") < page.index("Acme Q2 headphones") and "<img src=x" not in page
    assert "<s>100</s>" in page and 'href="https://a.example/0"' in page
    products = [text(shown.ask(path)) for path in dict.fromkeys(re.findall(r'"(/crawls/shops/products/\d+)"', page))]
    assert len(products) == 5 and not any("<img src=x" in each for each in products)
    assert products[0].count("<polyline") == 3 and "Raised before the sale" in products[0]
    assert sum("99% below the other shops&#39; 500" in each for each in products) == 1
    assert "比平时的 100 低 30%" in text(shown.ask("/crawls/shops/deals?lang=zh"))
    assert "must be an amount" in text(shown.ask("/crawls/shops/deals?max_price=x"))


def test_the_export_follows_the_search(shown):
    page = text(shown.ask("/crawls/shops/deals?query=kettle"))
    path = re.search(r'"(/api/[^"]*format=csv)"', page)[1].replace("&amp;", "&")
    rows = list(csv.DictReader(io.StringIO(text(shown.ask(path)).lstrip("\ufeff"))))
    assert [row["price"] for row in rows] == ["70", "100", "100"]
