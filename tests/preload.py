"""What the process that forks the tests' commands imports once."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import rjieba  # noqa: F401
import scrapy.cmdline
import scrapy.core.downloader.handlers.http11
import scrapy.extensions.feedexport  # noqa: F401
import sklearn.linear_model  # noqa: F401

import focused.cli
import focused.scrapy_ext.addon
import focused.scrapy_ext.running
import focused.spiders.topic  # noqa: F401
import tests.harness  # noqa: F401
from focused.records.urls import host_of

host_of("http://example.org/")
