"""Have the release that wrote format 1 make the stores in tests/store/format1/.

    python tools/old_stores.py CHECKOUT

CHECKOUT is a checkout of 9a947bf, with its `.venv`. Beside each store goes what that release said of it.
"""

import json
import lzma
import os
import re
import subprocess
import sys
import tarfile
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "tests/store/format1"


def crawl_a_little_of_everything(focused, web, folder: Path) -> None:
    from old_web import BIRD, ENGINE, RAIL, SHOP, pages

    from focused.crawling.steering import Verb, steer
    from focused.store.topics import Command
    from tests.engines import bird, train

    def run(*arguments: object) -> None:
        focused(*arguments, "--store", "store").ok()

    for label, page in (("yes", train), ("no", bird)):
        (folder / "sorted" / label).mkdir(parents=True)
        for n in range(5):
            (folder / "sorted" / label / f"{n}.html").write_text(page(f"sample {n}"))
    focused("train", "sorted", "-o", "model.npz").ok()
    (folder / "example.html").write_text(bird("example"))
    (folder / "words.txt").write_text("湿地过冬\n")
    birds = [
        *("--name", "birds", "--keywords", "bird,nest,候鸟", "--seeds", f"{BIRD}/", "--examples", "example.html"),
        *("--dictionary", "words.txt", "--blocked-domains", "ads.test", "--engines", f"searxng={ENGINE}"),
        *("--media", "image", "--fill-forms", "--max-queries-per-form", 3),
    ]
    run("crawl", *birds, "--delay", 0)
    trains = ["--name", "trains", "--model", "model.npz", "--seeds", f"{RAIL}/", "--allowed-domains", "rail.test"]
    run("crawl", *trains, "--delay", 0)
    run("label", f"{BIRD}/kite", "no", "--topic", "birds")
    web.pages = pages(day=1)
    run("refresh", "--all", "--delay", 0)
    run("prune")
    shop = ["--spider", "deals", "--name", "kettles", "--keywords", "kettle", "--seeds", f"{SHOP}/", "--delay", 0]
    web.pages = pages(day=0)
    run("crawl", *shop)
    web.pages = pages(day=1)
    run("refresh", "--all", "--delay", 0)
    steer(str(folder / "store"), [Command(None, Verb.BLOCK, "spam.test"), Command("birds", Verb.SEED, f"{BIRD}/more")])
    run("crawl", *birds, "--delay", 0, "--max-pages", 2)


def without_owner(file: tarfile.TarInfo) -> tarfile.TarInfo:
    file.uid, file.gid, file.uname, file.gname = 0, 0, "", ""
    return file


def make(folder: Path, checkout: Path) -> None:
    from old_web import FEEDERS, OldWeb, survey

    from tests.harness import Command
    from tools.cluster import Postgres

    web = OldWeb(day=0)

    def focused(*arguments: object):
        return Command("focused", *arguments, cwd=folder, env=web.env).wait()

    def save(name: str, content: bytes) -> None:
        for path in (folder, checkout, ROOT):
            assert os.fsencode(path) not in content, f"{name} names {path}"
        (FIXTURES / f"{name}.xz").write_bytes(lzma.compress(content))

    crawl_a_little_of_everything(focused, web, folder)
    with closing(Postgres("fsync=off")) as server:
        addresses = {"sqlite": str(folder / "store"), "postgres": server.new_database()}
        focused("copy", *addresses.values()).ok()
        for name, address in addresses.items():
            spider = ["--spider", "tests.spiders.shop.ShopSpider", "--seeds", f"{FEEDERS}/", "--max-pages", 6]
            focused("crawl", *spider, "--allowed-domains", "feeders.test", "--store", address).ok()
            save(f"{name}.json", json.dumps(survey(focused, address, folder)).encode())
        dump = subprocess.check_output([server.programs / "pg_dump", "--no-owner", addresses["postgres"]])
    save("postgres.sql", re.sub(rb"(?m)^(\\(un)?restrict |-- Dumped ).*\n", b"", dump))
    with tarfile.open(folder / "store.tar", "w") as archive:
        archive.add(folder / "store", "store", filter=without_owner)
    save("sqlite.tar", (folder / "store.tar").read_bytes())


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    checkout = Path(sys.argv[1]).resolve()
    path = os.pathsep.join([str(checkout), str(FIXTURES.parent)])
    if os.getenv("PYTHONPATH") != path:  # from here on, `focused` and `tests` are the checkout's
        python = checkout / ".venv/bin/python"
        script = Path(__file__).resolve()
        os.chdir(checkout)
        os.execve(python, [python, script, checkout], os.environ | {"PYTHONPATH": path})
    FIXTURES.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder:
        make(Path(folder), checkout)


if __name__ == "__main__":
    main()
