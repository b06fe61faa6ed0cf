import pytest

from focused.features.deals.link_filter import is_worth_following
from focused.records.page import Link


@pytest.mark.parametrize(
    ("path", "anchor", "wanted"),
    [
        ("/cart", "", False),
        ("/en/checkout/step1", "", False),
        ("/login.php?next=/", "", False),
        ("/shelf?add-to-cart=5", "", False),
        ("/index.php?route=account/login", "", False),
        ("/u/1", "请登录", False),
        ("/x", "Cart (2)", False),
        ("/shelf?sort=price&page=1", "Price", False),
        ("/shelf?color=red", "Red", False),
        ("/other?color=red&size=9", "Red, 9", False),
        ("/shelf?sort=default&page=2", "2", True),
        ("/shelf?page=2", "下一页", True),
        ("/shop?brand=acme", "Acme", True),
        ("/golf-cart", "Golf cart", True),
        ("/baskets", "Baskets", True),
        ("/index.php?route=product/product&id=4", "Kettle", True),
    ],
)
def test_links(path, anchor, wanted):
    assert is_worth_following(Link(f"https://shop.example{path}", 0, anchor), "https://shop.example/shelf") is wanted
