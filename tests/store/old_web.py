"""The web from which tools/old_stores.py made its stores, and what the commands say of a store.

A proxy serves it, so its URLs are the same in every run. The earlier release imports this file too.
"""

import csv
import json
from hashlib import sha256
from urllib.parse import parse_qsl, urlsplit
from zipfile import ZipFile

from focused import open_store
from focused.demo.server import Answer
from tests.boards import board_page
from tests.engines import as_json, bird, train
from tests.harness import BIRDS, Web, html
from tests.pdfs import pdf

BIRD, RAIL, FORUM, CATALOGUE, ENGINE, FAR, SHOP, FEEDERS = (
    f"http://{name}.test" for name in ("birds", "rail", "forum", "catalogue", "engine", "far", "shop", "feeders")
)
SEARCH_BOX = '<form action="/search"><input name=q><button>Search</button></form>'
ASKED_ABOUT = [f"{BIRD}/{path}" for path in ("kite", "visit?session_id=7", "more/5")]


def birds(day):
    figure = '<main><img src="/heron.jpg" alt="A heron">'
    pages = {
        "/robots.txt": Answer("User-agent: *\nDisallow: /private", headers={"Content-Type": "text/plain"}),
        "/heron": bird("heron").replace("<main>", figure),
        "/heron.jpg": Answer(b"a picture", headers={"Content-Type": "image/jpeg"}),
        "/crane": bird("crane"),
        "/crane-again": bird("crane"),
        "/kite": bird("kite"),
        "/news": bird("news").replace("</p>", " The osprey has come back to its nest on the lake." * day + "</p>"),
        "/dodo": Answer(status=410) if day else bird("dodo"),
        "/zh": html("候鸟 bird", f"候鸟每年秋天飞到南方的湿地过冬。{BIRDS}"),
        "/moved": Answer(status=301, headers={"Location": "/swift"}),
        "/visit?session_id=7": bird("visit"),
        "/guide.pdf": Answer(pdf(BIRDS, "The avocet wades."), headers={"Content-Type": "application/pdf"}),
        "/tagged": Answer(bird("tagged"), headers={"ETag": '"1"'}),
        "/soup": html("Soup", "Chop the leeks and potatoes, and let them simmer in stock for an hour."),
        "/flight": bird("flight - 404"),
    }
    links = [*(path for path in pages if path[-4:] not in (".txt", ".jpg")), "/missing", "/private"]
    pages |= {"/": bird("home", *links, f"{FORUM}/viewtopic.php?t=1", f"{CATALOGUE}/", "http://ads.test/")}
    pages |= {"/swift": bird("swift"), "/more": bird("more", *(f"/more/{n}" for n in range(6)), "http://spam.test/")}
    pages |= {f"/more/{n}": bird(f"more {n}", "http://ads.test/a", "http://spam.test/a") for n in range(6)}
    return {BIRD + path: page for path, page in pages.items()}


def offer(name, price):
    offers = {"@type": "Offer", "price": price, "priceCurrency": "USD"}
    data = json.dumps({"@context": "https://schema.org", "@type": "Product", "name": name, "offers": offers})
    return f'<title>{name}</title><script type="application/ld+json">{data}</script><h1>{name}</h1><p>${price}</p>'


def pages(day):
    feeders = [(f"/{n}", f"feeder {n}") for n in range(4)]
    return birds(day) | {
        f"{RAIL}/": train("home", "/0", "/1", "/2"),
        **{f"{RAIL}/{n}": train(n) for n in range(4)},
        f"{FORUM}/viewtopic.php?t=1": board_page("Seen", [BIRDS, "A kestrel too."], [("/posting.php?p=1", "Quote")]),
        f"{CATALOGUE}/": bird("catalogue").replace("<main>", f"{SEARCH_BOX}<main>"),
        **{f"{CATALOGUE}/record/{n}": bird(f"record {n}") for n in range(3)},
        f"{FAR}/": bird("far away"),
        f"{SHOP}/": html("Shop", "", ("/copper", "Copper kettle"), ("/steel", "Steel kettle")),
        f"{SHOP}/copper": offer("Copper kettle", "30.00" if day else "40.00"),
        f"{SHOP}/steel": offer("Steel kettle", "25.00"),
        f"{FEEDERS}/": html("Feeders", BIRDS, *feeders),
        **{FEEDERS + path: bird(name) for path, name in feeders},
        f"{FEEDERS}/stock": as_json(3),
    }


class OldWeb(Web):
    def __init__(self, day):
        super().__init__(pages(day))
        self.fallback = self._search
        names = [f"{name}_proxy" for name in ("http", "https", "ftp", "all", "no")]
        self.env = dict.fromkeys([*names, *map(str.upper, names)], "") | {"http_proxy": self.origin}
        del self.env["HTTP_PROXY"]

    def _search(self, asked):
        query = dict(parse_qsl(urlsplit(asked.path).query))
        if asked.path.startswith(f"{ENGINE}/search?"):
            results = [{"url": f"{FAR}/", "title": "A bird far away"}] if query["pageno"] == "1" else []
            return as_json({"query": query["q"], "results": results})
        if asked.path.startswith(f"{CATALOGUE}/search?"):
            rows = "".join(f'<li><a href="/record/{n}">Bird {n}</a>' for n in range(3) if query["q"] == "bird")
            return f"<title>Results</title>{SEARCH_BOX}<main><ul>{rows or 'No results.'}</ul></main>"
        return Answer(status=404)


def survey(focused, address, folder):
    """Lists of rows, by name. `focused` runs a command in the folder."""

    def rows(*arguments):
        return focused(*arguments, "--store", address).ok().rows()

    found = {
        "changes": rows("changes", "--all", "--since", "2000-01-01", "--json"),
        "links": rows("links", "--json"),
        "forms": rows("forms", "--json"),
        "deals": rows("deals", "--all", "--json"),
        "search": rows("search", "kestrel OR avocet OR osprey OR 湿地", "--json"),
        "why": [row for url in (*ASKED_ABOUT, f"{FAR}/") for row in rows("why", url, "--json")],
    }
    rows("export", "--media", "--output", "media.zip")
    with ZipFile(folder / "media.zip") as archive:
        index = csv.DictReader(archive.read("index.csv").decode("utf-8-sig").splitlines())
        found["media"] = [row | {"body": archive.read(row["file"]).decode()} for row in index]
    with open_store(address) as store:
        found |= {"status": [store.status()], "versions": list(store.changes()), "items": store.items()}
        found |= {f"pages of {topic}": list(store.pages(topic, relevant_only=False)) for topic in store.topics()}
        bodies = {row["url"]: store.body(row["url"]) for row in found["versions"]}
        found["bodies"] = [{"url": url, "sha256": body and sha256(body).hexdigest()} for url, body in bodies.items()]
    return json.loads(json.dumps(found, default=str))
