"""The manual's examples, taken from the Markdown itself."""

import argparse
import json
import re
import shlex
import shutil
import sys
import tomllib
from contextlib import closing
from importlib import import_module
from types import ModuleType
from urllib.request import urlopen

import pytest
import typer
from markdown_it import MarkdownIt

from focused import cli, open_store
from focused.cli.flags import FIELDS, as_arguments
from focused.demo.shops import DemoShops
from focused.demo.web import TOPIC, DemoWeb
from focused.records.page import Download
from focused.topics.files import load_topic
from focused.topics.plan import make_plan
from tests.harness import BIRDS, ROOT, TRAINS, Command, html, wait_until

PAGES = sorted(str(path.relative_to(ROOT)) for glob in ("*.md", "docs/*.md", "models/*.md") for path in ROOT.glob(glob))
# Their commands run in order. The first group starts without a store, and the second with a crawl of birds.
FIRST_JOBS = ["README.md", "docs/deals.md", "docs/spiders.md"]
LATER_JOBS = [f"docs/{name}.md" for name in ("teaching", "freshness", "search", "export")]


def tokens(page, *types):
    blocks = MarkdownIt("commonmark").enable("table").parse((ROOT / page).read_text())
    return [token for block in blocks for token in [block, *(block.children or ())] if token.type in types]


def examples(page, language):
    return [token.content for token in tokens(page, "fence") if token.info == language]


def command_lines(page):
    texts = [token.content.replace("\\\n", "") for token in tokens(page, "fence", "code_block")]
    return [line for text in texts for line in text.splitlines() if re.match("(focused|scrapy) ", line)]


def split(line):
    """The words, and the file to which the output goes."""
    command, _, output = line.partition(" > ")
    return shlex.split(command, comments=True), output.split()[0] if output else None


def having(find, *arguments):
    return pytest.mark.parametrize("page", [page for page in PAGES if find(page, *arguments)])


@pytest.fixture(scope="module")
def web():
    with closing(DemoWeb()) as served:
        yield served


@pytest.fixture(scope="module")
def local(web):
    """local(text) puts the demo's sites in the place of the manual's."""
    bird = next(article for article in web.articles if article.subject == TOPIC)
    with closing(DemoShops()) as shops:
        places = {
            "https://example.org/heron": web.sites[bird.magazine].origin + bird.path,
            "https://example.org": web.sites[0].origin,
            "https://shop.example.org": shops.sites[0].origin,
            "https://shop.example.cn": shops.sites[3].origin,
            "shop.example.org": "127.0.0.1",
            "SHOP": shops.sites[4].origin,
        }
        yield lambda text: re.sub("|".join(map(re.escape, places)), lambda match: places[match[0]], text)


@pytest.fixture(scope="module")
def files(tmp_path_factory, web, local):
    """The files that the manual takes for granted."""
    folder = tmp_path_factory.mktemp("manual")
    other = next(article for article in web.articles if article.subject != TOPIC)
    texts = {
        "birds.toml": local(examples("docs/crawling.md", "toml")[0]),
        "hubs.txt": web.sites[0].origin,
        "labels.csv": local("url,label\nhttps://example.org/heron,yes"),
        "wrong.txt": web.sites[other.magazine].origin + other.path,
    }
    for name, text in (("yes", BIRDS), ("no", TRAINS)):
        texts |= {f"pages/{name}/{word}.html": html(word, f"{text} {word}") for word in ("red", "green", "blue")}
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def crawled(tmp_path_factory, files):
    folder = shutil.copytree(files, tmp_path_factory.mktemp("crawled"), dirs_exist_ok=True)
    first_crawl, _ = split(command_lines("docs/crawling.md")[0])
    Command(*hurried(first_crawl, folder), cwd=folder).wait().ok()
    return folder


@pytest.fixture(scope="module")
def commands():
    cli._add_commands()
    return typer.main.get_command(cli.app).commands


def parse(commands, words):
    """With the program's own parser. Return the values of its flags, or Scrapy's spider arguments."""
    program, name, *arguments = words
    if program == "focused":
        given = commands[name].make_context(name, arguments).params
        return {field: list(value) if isinstance(value, tuple) else value for field, value in given.items()}
    command, parser = import_module(f"focused.scrapy_ext.commands.{name}").Command(), argparse.ArgumentParser()
    command.settings = {"LOG_LEVEL": "INFO"}
    command.add_options(parser)
    options, rest = parser.parse_known_args(arguments)
    assert not [word for word in rest if word.startswith("-")], words
    return dict(each.split("=", 1) for each in getattr(options, "spargs", ()))


@having(command_lines)
def test_command_lines_are_valid(page, commands, files, local, monkeypatch):
    monkeypatch.chdir(files)
    for words, _ in map(split, map(local, command_lines(page))):
        given = parse(commands, words)
        if words[:2] == ["focused", "crawl"]:
            make_plan(as_arguments({name: given[name] for name in given.keys() & FIELDS}) | {"topic": given["topics"]})
        elif words[1] == "crawl":
            make_plan(given)


@having(tokens, "code_inline")
def test_commands_and_flags_in_the_text_exist(page, commands):
    flags = {flag for each in commands.values() for one in each.params for flag in one.opts + one.secondary_opts}
    flags |= {"--help", "--flags", "--web"}  # the last two belong to benchmarks
    for text in (token.content for token in tokens(page, "code_inline")):
        if text.startswith("--"):
            assert set(re.findall(r"--[a-z-]+", text)) <= flags, text
        elif re.match("(focused|scrapy) [a-z]", text):
            try:
                parse(commands, shlex.split(text))
            except typer.TyperException as error:
                assert error.format_message().startswith("Missing"), text  # a sentence may give only the name


@having(examples, "toml")
def test_topics_load(page, tmp_path):
    for text in examples(page, "toml"):
        (tmp_path / "topic.toml").write_text(text)
        topic = load_topic(str(tmp_path / "topic.toml"))
        assert topic.has_subject and tomllib.loads(text).keys() <= topic.model_fields_set


def run_python(page, local=str):
    """A page's examples make one module."""
    sys.modules["example"] = module = ModuleType("example")
    names = vars(module)
    for text in examples(page, "python"):
        exec(compile(local(text), page, "exec"), names)
    return names


@having(examples, "python")
def test_python_runs(page, crawled, local, monkeypatch, tmp_path):
    monkeypatch.chdir(shutil.copytree(crawled, tmp_path, dirs_exist_ok=True))
    for name, value in run_python(
        page, lambda text: local(text).replace("max_pages=500", "max_pages=5, delay=0")
    ).items():
        if name.startswith("test_"):
            value()


def test_the_readmes_two_settings_focus_a_project(files, web, tmp_path):
    shutil.copy(files / "birds.toml", tmp_path)
    settings = examples("README.md", "python")[0] + "SPIDER_MODULES = ['own']\nDOWNLOAD_DELAY = 0\n"
    (tmp_path / "own_settings.py").write_text(settings + "CLOSESPIDER_PAGECOUNT = 20")
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = own_settings")
    shutil.copy(ROOT / "benchmarks/crawl_spider.py", tmp_path / "own.py")
    Command("scrapy", "crawl", "every_link", "-a", f"urls={web.sites[0].origin}", cwd=tmp_path).wait().ok()
    with open_store(tmp_path / "crawls/every_link-birds") as store:
        assert list(store.pages())


def test_the_example_engine_asks_and_reads(monkeypatch):
    monkeypatch.setenv("FINDER_KEY", "secret")
    engine = run_python("docs/seeds.md")["Finder"]("https://finder.example/api")
    ask = engine.ask("heron", None)
    assert (ask.url, ask.headers) == ("https://finder.example/api?q=heron&start=0", {"X-Key": "secret"})
    body = json.dumps({"items": [{"link": "https://example.org/", "title": "Herons"}], "next": 10}).encode()
    results = engine.read(Download(ask.url, 200, {}, body), None)
    assert ([hit.title for hit in results.hits], results.cursor) == (["Herons"], 10)


@pytest.mark.parametrize("page", FIRST_JOBS + LATER_JOBS)
def test_a_job_runs_on_the_demos_web(page, files, crawled, local, start, tmp_path):
    shutil.copytree(files if page in FIRST_JOBS else crawled, tmp_path, dirs_exist_ok=True)
    for text in examples(page, "python") if page != "README.md" else ():
        name = re.search(r'name = "(\w+)"', text)[1]
        (tmp_path / f"{name}.py").write_text(local(text))
    for line in map(local, command_lines(page)):
        words, output = split(line)
        assert words[1] == "watch" or set(re.findall(r"://([^:/\s]+)", line)) <= {"127.0.0.1"}, line
        if words[1] == "serve":
            check_dashboard(start(*words, "--port", 0))
        elif words[1] != "watch":  # it never ends
            done = start(*hurried(words, tmp_path)).wait().ok()
            assert done.out or words[1] not in ("search", "changes", "why", "hubs", "deals"), line
            if output:
                (tmp_path / output).write_text(done.out)
    for folder in (tmp_path / "crawls").iterdir():
        with open_store(str(folder)) as store:
            assert list(store.pages(limit=1)) or store.items(), folder.name


def hurried(words, folder):
    """Without delays and with a small budget. Scrapy runs in the checkout, so its files need a full path."""
    if words[0] == "scrapy":
        words = [str(folder / word) if word.endswith(".jsonl") else word for word in words]
        return [*words, "-a", "delay=0", "-a", "max_pages=20", "-a", f"store={folder / 'crawls/birds'}"]
    return [*words, "--delay", 0, "--max-pages", 20] if words[1] in ("crawl", "refresh") else words


def check_dashboard(command):
    wait_until(lambda: "http://" in command._read("out") or not command.process.is_alive())
    with urlopen(re.search(r"http://\S+", command._read("out"))[0]) as response:
        assert "bird" in response.read().decode()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"(?s)```.*?```", "", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def targets(page):
    found = [token.attrs.get("href") or token.attrs["src"] for token in tokens(page, "link_open", "image")]
    return [target for target in found if "://" not in target]


@having(targets)
def test_links_resolve(page):
    for target in targets(page):
        name, _, anchor = target.partition("#")
        file = (ROOT / page).parent / name if name else ROOT / page
        assert file.exists() and (not anchor or anchor in anchors(file)), target


def test_both_readmes_list_every_page_in_one_order():
    english, chinese = ([each for each in targets(page) if "README" not in each] for page in PAGES if page[0] == "R")
    assert english == chinese
    assert {page for page in PAGES if page.startswith("docs/")} <= set(english)
