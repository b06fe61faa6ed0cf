from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused.features.deals.extraction.fields import offer_from
from focused.features.deals.extraction.money import currency_of, find_money, read_money


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("3 packs for $12", "12", "USD"),
        ("59元", "59", "CNY"),
        ("¥1.2万", "12000", "CNY"),
        ("1.288万元", "12880", "CNY"),
        ("1.299,00 €", "1299", "EUR"),
        ("1 299,50 zł", "1299.50", "PLN"),
        ("CHF 1'299.–", "1299", "CHF"),
        ("₹1,23,456", "123456", "INR"),
        ("US $1,299.99", "1299.99", "USD"),
        ("HK$88", "88", "HKD"),
        ("19€99", "19.99", "EUR"),
        ("$\n19\n99\n", "19.99", "USD"),
        ("rated 4.5 $20", "20", "USD"),
        ("￥１２８", "128", "CNY"),
        ("$19.99 100 sold", "19.99", "USD"),
        ("$19 100% cotton", "19", "USD"),
    ],
)
def test_prices_as_shops_write_them(text, amount, currency):
    (money,) = find_money(text)
    assert (money.amount, currency_of(money.sign)) == (Decimal(amount), currency)


@pytest.mark.parametrize("text", ["3 packs", "AMATEUR 20", "20 European cities", "元旦 5 天", "$"])
def test_what_is_no_price(text):
    assert not list(find_money(text))


def test_the_region_settles_shared_signs():
    assert [currency_of("$", "ca"), currency_of("US$", "ca"), currency_of("¥", "jp")] == ["CAD", "USD", "JPY"]


@given(st.integers(1, 10**10), st.sampled_from([",.", ".,", " ,", "'."]), st.sampled_from(["${}", "{} €", "{}元"]))
def test_any_separators_give_the_same_amount(cents, separators, form):
    amount = Decimal(cents) / 100
    assert read_money(form.format(f"{amount:,.2f}".translate(str.maketrans(",.", separators)))).amount == amount


@given(st.text("0123456789.,' \n$€元万-e²٣"))
def test_no_text_raises(text):
    assert all(money.amount >= 0 for money in find_money(text))
    assert (money := read_money(text)) is None or money.amount >= 0


def test_a_spiders_own_fields():
    fields = {"name": [" A\n kettle "], "price": "£1,299", "availability": False, "url": "/k", "gtin": "123", "x": 1}
    offer = offer_from(fields, "https://shop.example/a")
    assert (offer.name, offer.price, offer.currency) == ("A kettle", 1299, "GBP")
    assert (offer.availability, offer.url, offer.gtin) == ("out_of_stock", "https://shop.example/k", None)
