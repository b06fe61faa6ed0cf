"""This feature's reasons."""

from focused.records.reason import declare

WITHDRAWN = declare("engines.withdrawn", "query withdrawn")
