"""This feature's reasons."""

from focused.records.reason import declare

OTHER_VIEW = declare("forums.other_view", "trap: another view of a forum")
