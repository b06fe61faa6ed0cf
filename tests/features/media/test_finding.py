import pytest

from focused.features.media.finding import file_ending, find_media
from focused.pages.parse import parse
from focused.records.page import Download

SITE = "http://example.org/"


def found(html):
    file = Download(SITE, 200, {"content-type": "text/html"}, html.encode())
    return [(each.url.removeprefix(SITE), each.kind) for each in find_media(parse(file), file)]


@pytest.mark.parametrize(
    ("html", "path", "kind"),
    [
        ('<img src="a?id=1">', "a?id=1", "image"),
        ('<img src="data:image/gif;base64,R0" data-src="a.jpg">', "a.jpg", "image"),
        ('<img src="s.jpg" srcset="s.jpg 300w,w_9,h_9/l.jpg 900w, m.jpg 600w">', "w_9,h_9/l.jpg", "image"),
        ('<a href="full.png"><img src="thumb.png"></a>', "full.png", "image"),
        ('<a href="/File:A.png"><img src="thumb.png"></a>', "thumb.png", "image"),
        ('<video><source src="a.m3u8"><source src="a.webm"><source src="a.mp4"></video>', "a.webm", "video"),
        ('<audio src="song"></audio>', "song", "audio"),
        ('<a href="song.MP3?v=2">Song</a>', "song.MP3?v=2", "audio"),
    ],
)
def test_one_file_for_each_picture_or_recording(html, path, kind):
    assert found(html) == [(path, kind)]


@pytest.mark.parametrize(
    "html",
    [
        '<nav><aside><img src="a.jpg"></aside></nav><img src="site-logo.png"><img class="avatar" src="b.jpg">',
        '<img src="pixel" width="1"><img src="a.svg"><img src=""><img src="file:///a.jpg"><video></video>',
        '<meta name="robots" content="noimageindex"><img src="a.jpg"><a href="b.jpg">b</a>',
        '<meta name="robots" content="nofollow"><audio src="a.mp3"></audio><a href="b.jpg">b</a>',
    ],
)
def test_decoration_and_what_the_page_forbids_are_left(html):
    assert found(html) == []


def test_a_gallery_is_found_whole():
    assert len(found("".join(f'<img src="{n}.jpg">' for n in range(300)) + '<audio src="a.mp3">')) == 301


@pytest.mark.parametrize(
    ("path", "content_type", "body", "ending"),
    [
        ("a.exe", "image/jpeg", b"\xff\xd8", "jpg"),
        ("a", "audio/x-wav", b"RIFF", "wav"),
        ("a.MP4?v=1", "application/octet-stream", b"\0\0", "mp4"),
        ("a.exe", "image/../../a.sh", b"MZ", None),
        ("a.jpg", "image/jpeg", b" <!doctype html>", None),
        ("a.jpg", "text/plain", b"Forbidden", None),
        ("a.png", "image/png", b"", None),
    ],
)
def test_a_file_s_ending_is_one_of_ours(path, content_type, body, ending):
    assert file_ending(Download(SITE + path, 200, {"content-type": content_type}, body)) == ending
