from decimal import Decimal

import pytest

from focused.features.deals.history import DAY, read_past
from focused.features.deals.tracking import PricePoint


@pytest.mark.parametrize(
    ("prices", "usual", "raised_to"),
    [
        ({0: 100}, None, None),
        ({0: 100, 60: 70}, 100, None),
        ({0: 100, 50: 150, 57: 105}, 100, 150),
        ({0: 100, 1: 150, 20: 105}, 100, 150),  # seen only briefly before the raise
        ({0: 100, 1: 125, 10: 150, 20: 105}, 100, 150),
        ({0: 100, 1: 150, 20: 130, 22: 105}, 100, 150),
        ({0: 100, 10: 150, 80: 105}, 150, None),  # the higher price stood long enough to be real
        ({0: 100, 50: 80, 55: 100, 70: 80}, 100, None),  # the end of one sale is no raise before the next
        ({0: 100, 50: 120}, 100, None),
        ({0: 300, 400: 100, 500: 90}, 100, None),
    ],
)
def test_usual_and_raised_prices(prices, usual, raised_to):
    history = [PricePoint(day * DAY, Decimal(price)) for day, price in prices.items()]
    assert read_past(history, (max(prices) + 1) * DAY) == (usual, raised_to)


def test_an_old_cut_is_the_usual_price():
    assert read_past([PricePoint(0, Decimal(100)), PricePoint(DAY, Decimal(70))], 200 * DAY).usual is None
