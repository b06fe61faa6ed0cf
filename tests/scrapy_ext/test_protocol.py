import gzip
import ssl
import zlib

import brotli
import pytest
import trustme
import zstandard

from focused.records.urls import fingerprint
from focused.store import Store
from tests.harness import BIRDS, html, wait_until
from tests.wire import Reset, Wire, reply

pytestmark = pytest.mark.one_database

HTML = "Content-Type: text/html"
PACKERS = {"gzip": gzip.compress, "deflate": zlib.compress, "br": brotli.compress, "zstd": zstandard.compress}


def page(name, *links):
    return html(name, BIRDS + " ".join(f"{name}{n * n}" for n in range(300)), *links).encode()


def stored(address, url):
    with Store.open(address) as store, store.read() as db:
        found = db.pages.get(fingerprint(url))
    return found and found.download()


def test_headers_that_browsers_take(crawl, address, status):
    chunked, many = page("chunked"), [f"X-{n % 7}: {n}" for n in range(140)]
    replies = {
        "/types": reply(page("types"), "Content-Type: text/html; charset=gbk", HTML),
        "/lengths": reply(page("lengths"), HTML, length=2),
        "/list": reply(page("list"), "content-length: {0}, {0}".format(len(page("list"))), length=0),
        "/chunked": reply(b"%x\r\n%s\r\n0\r\n\r\n" % (len(chunked), chunked), "Transfer-Encoding: chunked"),
        "/hints": b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + reply(page("hints"), length=2),
        "/many": reply(page("many"), *many, "x-name: \xc4\xf1"),
        "/robot": reply(
            page("robot", "/never"), "X-Robots-Tag: googlebot: nosnippet", "X-Robots-Tag: noindex, nofollow"
        ),
    }
    bad = {
        "/unequal": reply(page("unequal"), "Content-Length: 5"),
        "/endless": reply(b"", *["X: " + "x" * 60_000] * 5),
    }
    with Wire(replies | bad | {"/": reply(page("home", *replies, *bad))}) as web:
        crawl(web.origin).ok()
    assert [path for path in replies if stored(address, web.origin + path) is None] == []
    assert status()["failures"] == {"malformed response": 2}
    assert stored(address, web.origin + "/types").content_type == "text/html; charset=gbk"
    lines = stored(address, web.origin + "/many").header_lines
    assert [b": ".join(line) for line in lines[1:-1]] == [*map(str.encode, many), b"x-name: \xc4\xf1"]
    assert not any(b"/never" in head for head in web.heads)


def test_an_etag_goes_back_as_it_came(crawl, focused, address):
    with Wire({"/": reply(page("home"), 'ETag: "\xc4\xf1\xff"', 'ETag: "second"')}) as web:
        crawl(web.origin).ok()
        focused("refresh", "--store", address, "--all", "--delay", 0).ok()
    assert b'If-None-Match: "\xc4\xf1\xff"\r\n' in web.heads[-1]


def test_a_fragment_never_replaces_a_page(crawl, start, address):
    new, good, bad = page("other"), {}, {}
    for name, pack in PACKERS.items():
        good[f"/{name}"] = reply(pack(page(name)), f"Content-Encoding: {name}")
        bad[f"/{name}"] = reply(pack(new)[:-20], f"Content-Encoding: {name}")
    bad["/short"], bad["/reset"] = reply(new)[:-200], Reset(reply(new[:-200], length=0))
    bad["/range"] = reply(new[:900], f"Content-Range: bytes 0-899/{len(new)}", status="206 Partial Content")
    good |= {path: reply(page(path[1:])) for path in bad if path not in good}
    with Wire(good | {"/": reply(page("home", *good))}) as web:
        crawl(web.origin).ok()
        web.replies |= bad
        web.heads.clear()
        refresh = start("focused", "refresh", "--store", address, "--all", "--delay", 0)
        wait_until(lambda: all(sum(f" {path} ".encode() in head for head in web.heads) > 1 for path in bad))
        refresh.signal(2)
        refresh.wait()
    assert all(stored(address, web.origin + path).body == page(path[1:]) for path in bad)


def over_tls(web, certificate, ciphers=None):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    certificate.configure_cert(context)
    if ciphers:
        context.maximum_version = ssl.TLSVersion.TLSv1_2
        context.set_ciphers(ciphers)
    web.site.socket = context.wrap_socket(web.site.socket, server_side=True)
    return web.url().replace("http:", "https:")


def test_a_server_with_only_rsa_key_exchange(serve, crawl, tmp_path):
    web, authority = serve({"/": html("Home", BIRDS)}), trustme.CA()
    url = over_tls(web, authority.issue_cert("127.0.0.1", key_type=trustme.KeyType.RSA), "AES128-GCM-SHA256")
    authority.cert_pem.write_to_path(tmp_path / "root.pem")
    crawl(url, env={"SSL_CERT_FILE": "root.pem"}).ok()
    assert web.paths() == ["/"]


def test_a_missing_intermediate_certificate_has_a_remedy(serve, crawl, tmp_path):
    web, issuer = serve({"/": html("Inner", BIRDS)}), trustme.CA().create_child_ca()
    certificate = issuer.issue_cert("127.0.0.1")
    alone = trustme.LeafCert(certificate.private_key_pem.bytes(), certificate.cert_chain_pems[0].bytes(), [])
    url = over_tls(web, alone)
    crawl(url).refused("intermediate certificate", "FOCUSED_CERTIFICATES")
    home = serve({"/": html("Home", BIRDS, url + "linked")}).url()
    assert "FOCUSED_CERTIFICATES=issuer.pem --retry-failed" in crawl(home).ok().err
    crawl(home, "--set", "FOCUSED_CERTIFICATES=issuer.pem").refused("issuer.pem", "No such file")
    (tmp_path / "issuer.pem").write_bytes(ssl.PEM_cert_to_DER_cert(issuer.cert_pem.bytes().decode()))
    crawl(home, "--set", "FOCUSED_CERTIFICATES=issuer.pem", "--retry-failed").ok()
    assert "/linked" in web.paths()
