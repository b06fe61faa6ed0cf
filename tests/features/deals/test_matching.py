import pytest

from focused.features.deals.matching import match_products
from focused.features.deals.offer import Offer


def same(*offers):
    offers = [Offer(each) if isinstance(each, str) else each for each in offers]
    forwards, backwards = len(match_products(offers)), len(match_products(offers[::-1]))
    assert forwards == backwards
    return forwards == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (Offer("Kettle", gtin="1"), Offer("电水壶", gtin="1")),
        (Offer("Acme P8 128 GB phone", gtin="1"), "ACME P8 Phone (128GB)"),
        (Offer("Quiet cans", brand="Acme", model="QC-45"), Offer("Wireless headset", brand="ACME", model="qc45")),
        ("Sony WH-1000XM5 Wireless Headphones", "索尼 WH1000XM5 头戴式耳机"),
        ("Apple iPhone 15 128GB Black", Offer("iPhone 15 (128 GB) 5G", brand="Apple")),
        ("华为 Mate 60 12GB+512GB 手机", "【包邮】華為Mate60 512G 手機"),
        ("Acme X2 SSD 1TB", "Acme X2 1024 GB SSD"),
        ("Hobwell glass kettle 1.5 L", "Hobwell Glass Kettle, 1500ml"),
    ],
)
def test_one_product(one, other):
    assert same(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Acme P8 128 GB", "Acme P8 256 GB"),
        (Offer("P8 128 GB", brand="Acme", model="P8"), Offer("P8 256 GB", brand="Acme", model="P8")),
        (Offer("Acme kettle", gtin="1"), Offer("Acme kettle", gtin="2")),
        ("Apple iPhone 15", "Apple iPhone 15 Pro"),
        ("Apple iPhone 15", "Apple iPhone 14"),
        ("Apple iPhone 15", "Case for Apple iPhone 15"),
        ("Samsung Galaxy S24", "Samsung Galaxy S24+"),
        ("Samsung Galaxy S24 phone", "Samsung Galaxy A24 phone"),
        ("Acme Q20 headphones black", "Acme Q20 headphones white"),
        ("Acme AA batteries, 4 pack", "Acme AA batteries, pack of 12"),
        ("Acme green tea bags", "Acme mint tea bags"),
        (Offer("K1 kettle", brand="Acme"), Offer("K1 kettle", brand="Hobwell")),
        ("小米 14 手机", "小米 14 手机壳"),
    ],
)
def test_two_products(one, other):
    assert not same(one, other)


def test_a_vague_name_does_not_join_two_products():
    groups = match_products([Offer("Acme K1 kettle"), Offer("Acme K1 kettle 1 L"), Offer("Acme K1 kettle 2 L")])
    assert groups == [[0, 1], [2]]
