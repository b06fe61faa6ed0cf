import argparse
import logging
import sys

from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess

from focused.language.display import print_utf8, printable
from focused.records.errors import FocusedError
from focused.scrapy_ext.running import run_spider


class Command(crawl.Command):
    """`scrapy crawl`, with one line and a failing status where the stock command gives a traceback or success."""

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        print_utf8()
        super().process_options(args, opts)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 1 or not isinstance(self.crawler_process, AsyncCrawlerProcess):
            super().run(args, opts)
            return
        try:
            self.exitcode = run_spider(self.crawler_process, args[0], opts.spargs)
        except FocusedError as error:
            print(f"error: {printable(str(error))}", file=sys.stderr)
            if self.crawler_process.settings["LOG_FILE"]:
                logging.getLogger("focused").error("%s", printable(str(error)))
            self.exitcode = 1
