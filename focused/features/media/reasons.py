"""This feature's reasons."""

from focused.records.reason import declare

NOT_ASKED_FOR = declare("media.not_asked_for", "media no longer asked for")
NOT_MEDIA = declare("media.not_media", "not an image, audio or video")
TOO_MANY = declare("media.too_many", "over {:d} files of a kind on a page")
