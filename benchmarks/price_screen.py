"""Precision, recall and CPU time of the price screen on planted errors, and the time to judge as many offers.

usage: price_screen.py [OFFERS]
"""

import sys
import time
from collections import Counter
from decimal import Decimal
from random import Random

from focused.features.deals.judging import judge
from focused.features.deals.offer import Offer
from focused.features.deals.screen import Quote, screen
from focused.features.deals.tracking import PricePoint, Tracked

SHOPS = 200
RATES = (1, 0.9, 7, 150)  # of four currencies
ERRORS = {
    "a slipped point": (0.01, 0.1, 10, 100),
    "an instalment": (1 / 3, 1 / 6, 1 / 12),
    "a pair or a half": (0.5, 2),
}


def market(size: int, random: Random) -> tuple[list[Quote], dict[int, str]]:
    """Each product is in 2 to 8 shops, the large ones more often. 10% of the offers are real sales; 1% are wrong."""
    levels = [random.choice(RATES) * random.lognormvariate(0, 0.1) for _ in range(SHOPS)]
    sizes = [1 / (shop + 5) for shop in range(SHOPS)]
    quotes, planted = [], {}
    while len(quotes) < size:
        product, value = len(quotes), random.lognormvariate(4, 1)
        for shop in dict.fromkeys(random.choices(range(SHOPS), sizes, k=random.randint(2, 8))):
            price = value * levels[shop] * random.lognormvariate(0, 0.06)
            price *= random.uniform(0.6, 0.9) if random.random() < 0.1 else 1
            if random.random() < 0.01:
                planted[len(quotes)] = kind = random.choice(list(ERRORS))
                price *= random.choice(ERRORS[kind])
            quotes.append(Quote(product, shop, price))
    return quotes, planted


def main(size: int) -> None:
    quotes, planted = market(size, Random(0))
    print(f"{len(quotes):,} offers, {len(planted):,} of them wrong")
    for tolerance in (0.35, 0.5):
        start = time.process_time()
        flagged = screen(quotes, tolerance)
        seconds, hits = time.process_time() - start, flagged.keys() & planted.keys()
        found, all_of = Counter(planted[at] for at in hits), Counter(planted.values())
        print(f"tolerance {tolerance}: precision {len(hits) / len(flagged):.3f}, recall {len(hits) / len(planted):.3f}")
        print(f"  {seconds:.1f} s;", ", ".join(f"{kind} {found[kind] / all_of[kind]:.2f}" for kind in ERRORS))
    offers = []
    for at, (product, shop, price) in enumerate(quotes):
        offer = Offer(f"Acme K{product} kettle", Decimal(f"{price:.3f}"), url=f"https://shop{shop}.example/{product}")
        offers.append(Tracked(at, offer, [PricePoint(0, offer.price)]))
    start = time.process_time()
    judge(offers, 0)
    print(f"matching by name, screening and ranking: {time.process_time() - start:.1f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
