"""Crawl a real MediaWiki as its administrator, and compare its database before and after.

It needs Debian's mediawiki, php-cli and php-sqlite3, and exits with 1 if the crawl has changed the wiki's own
database, has queued a job that a mere look does not, or has missed an article.
What logging in writes is measured apart, with a crawl of one page.
"""

import json
import os
import re
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from mediawiki import PASSWORD, PROGRAM, Wiki

PAGES = 150
ARTICLES = ["Heron", "Delete key", "How to delete your account", "Watch", "删除线"]
SEEN = b"activityUpdateJob"  # the wiki's own note that a user has looked at a page
JOBS = "my_wiki_jobqueue.job"
ACTIONS = re.compile(r"action=(watch|unwatch|rollback|markpatrolled|purge|delete|protect)\b|(UserLogout)")


def tables(folder: Path) -> dict[str, list]:
    """The wiki keeps its sessions, its messages and its jobs in files of their own."""
    found = {}
    for file in folder.glob("*.sqlite"):
        with closing(sqlite3.connect(file)) as db:
            db.text_factory, db.row_factory = bytes, sqlite3.Row
            for row in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
                name = row[0].decode()
                found[f"{file.stem}.{name}"] = list(map(dict, db.execute(f'SELECT * FROM "{name}"')))
    return found


def differences(before: dict[str, list], after: dict[str, list]) -> dict[str, list[str]]:
    """For each table that differs, the columns that do."""
    return {
        name: [column for column in (rows or old)[0] if [row[column] for row in rows] != [row[column] for row in old]]
        for name, rows in after.items()
        if rows != (old := before.get(name, []))
    }


def install(folder: Path) -> Wiki:
    """Only members may read it. Every article has an edit by someone else, to roll back and to patrol."""
    wiki = Wiki(folder, "$wgGroupPermissions['*']['read'] = false;\n$wgNoFollowLinks = false;\n$wgJobRunRate = 0;\n")
    wiki.run("createAndPromote.php", "Ann", "another password 2")
    for title in ARTICLES:
        wiki.edit(title, f"A bird, in {title}.")
        wiki.edit(title, f"A bird and its nest, in {title}.", "Ann")
    links = [f"[[{title}]]" for title in ARTICLES] + ["[[Special:RecentChanges]]", "[[Special:Contributions/Ann]]"]
    links += [
        f"[{wiki.origin}/index.php?title=Heron&{query} bird]"
        for query in ("action=purge", "diff=cur", "action=history")
    ]
    wiki.edit("Main Page", " ".join(links))
    wiki.run("runJobs.php")
    return wiki


def crawl(folder: Path, origin: str, seed: str, pages: int) -> Path:
    login = {"site": origin, "form": f"{origin}/index.php?title=Special:UserLogin", "user": "Admin"}
    flags = ["--seeds", seed, "--keywords", "bird", "--strategy", "breadth-first", "--allowed-domains", "127.0.0.1"]
    flags += ["--logins", json.dumps(login | {"password": "$FOCUSED_LOGIN_WIKI"}), "--delay", "0"]
    store = folder / f"store-{pages}"
    command = [sys.executable, "-m", "focused", "crawl", *flags, "--max-pages", str(pages), "--store", str(store)]
    subprocess.run(command, env=os.environ | {"FOCUSED_LOGIN_WIKI": PASSWORD}, check=True)
    return store


def main() -> None:
    with TemporaryDirectory() as name:
        wiki = install(folder := Path(name))
        # `php -S` does not log the requests that it hands to a router, and MediaWiki marks action links nofollow.
        (folder / "router.php").write_text(
            f"""<?php file_put_contents('{name}/requests', $_SERVER['REQUEST_URI'] . "\\n", FILE_APPEND);
            if (!str_starts_with($_SERVER['REQUEST_URI'], '/index.php')) return false;
            ob_start(function ($page) {{
                file_put_contents('{name}/pages', $page, FILE_APPEND);
                return str_replace('nofollow', 'dofollow', $page);
            }});
            unset($_SERVER['HTTP_ACCEPT_ENCODING']);
            chdir('{PROGRAM}'); require 'index.php';"""
        )
        with wiki.serving(folder / "router.php"):
            home, installed = f"{wiki.origin}/index.php?title=Main_Page", tables(folder)
            crawl(folder, wiki.origin, home, 1)
            before, store = tables(folder), crawl(folder, wiki.origin, home, PAGES)
            after = tables(folder)
        export = ["export", "--store", str(store), "--all", "--output", str(file := folder / "all.jsonl")]
        subprocess.run([sys.executable, "-m", "focused", *export], check=True)
        titles = [json.loads(line)["title"] for line in file.read_bytes().splitlines()]
        changed = differences(before, after)
        requests = (folder / "requests").read_text()
        result = {
            "requests": len(requests.splitlines()),
            "action_links_shown": Counter(
                map("".join, ACTIONS.findall((folder / "pages").read_text(errors="replace")))
            ),
            "action_links_fetched": Counter(map("".join, ACTIONS.findall(requests))),
            "articles_missed": [title for title in ARTICLES if title not in titles],
            "tables": len(after),
            "changed_by_the_first_login": differences(installed, before),
            "changed_by_the_crawl": changed,
            "jobs_queued": [(job["job_cmd"].decode(), job["job_params"].decode()) for job in after[JOBS]],
        }
        print(json.dumps(result, ensure_ascii=False))
        has_acted = any(name.startswith("my_wiki.") for name in changed)
        has_acted |= any(job["job_cmd"] != SEEN for job in after[JOBS])
        sys.exit(has_acted or bool(result["articles_missed"]))


if __name__ == "__main__":
    main()
