"""Stores with offers in them, without a crawl."""

import json
import time

from focused.features.deals.history import DAY
from focused.records.outcome import OwnItem
from focused.records.urls import fingerprint


def put(store, url, *offers, days_ago=0):
    """What a visit to the page gave."""
    items = [OwnItem("Offer", json.dumps({"url": url, "currency": "USD"} | offer)) for offer in offers]
    with store.write() as db:
        db.items.replace(fingerprint(url), items, time.time() - days_ago * DAY)


def fill(store):
    """Three shops. `a` cuts the kettle's price, `b` only claims to, and `c` has a misprint for the phone."""
    with store.write() as db:
        db.topics.save("all", '{"name": "all"}', "")
    goods = {"Acme K1 kettle": 100, "Acme P8 phone 128 GB": 500, "Acme Q2 headphones": 80, "青松 T3 蓝牙耳机": 60}
    for shop in "abc":
        for number, (name, price) in enumerate(goods.items()):
            offer = {"name": name, "price": price, "category": "Audio" if number > 1 else "Home"}
            put(store, f"https://{shop}.example/{number}", offer, days_ago=40)
    kettle = {"name": "Acme K1 kettle", "category": "Home"}
    put(store, "https://a.example/0", kettle | {"price": 70}, days_ago=1)
    put(store, "https://b.example/0", kettle | {"price": 160}, days_ago=6)
    put(store, "https://b.example/0", kettle | {"price": 100, "list_price": 160}, days_ago=2)
    put(store, "https://c.example/1", {"name": "Acme P8 phone 128 GB", "price": 5})
