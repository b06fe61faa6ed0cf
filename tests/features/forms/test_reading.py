from focused.features.forms.markup import find_forms
from focused.records.page import Download


def forms_of(html, encoding="utf-8", url="http://site.test/a/page?old=1"):
    return find_forms(Download(url, 200, {"content-type": f"text/html; charset={encoding}"}, html.encode(encoding)))


def test_fields_have_the_labels_that_a_reader_sees():
    (form,) = forms_of(
        """<form><label for=a>Author:</label><input id=a name=au> <label>Title <input name=ti></label>
        <table><tr><td>Year *</td><td><input type=hidden name=t value=1><input name=y></td></tr></table>
        <input name=q placeholder="Any word">
        <fieldset><legend>Kind</legend><input type=radio name=k value=b>Book <input type=radio name=k value=m>Map
        </fieldset></form>"""
    )
    labels = {field.name: field.label for field in form.fields}
    assert labels == {"au": "Author", "ti": "Title", "t": "", "y": "Year", "q": "Any word", "k": "Kind"}
    assert form.fields[-1].options == [("b", "Book"), ("m", "Map")]


def test_a_submission_holds_what_a_browser_sends():
    (form,) = forms_of(
        """<base href="/b/"><form id=f action="find?dropped=1#top"><input type=hidden name=token value="a&amp;b">
        <input name=q><input name=off disabled value=1><input type=checkbox name=c checked><input type=checkbox name=d>
        <select name=s><option>one<option value=2 selected>two</select>
        <button name=go value=1>Go</button><input type=submit name=other value=2></form>
        <input form=f name=far value=9>"""
    )
    url, body = form.submit({"q": "grey heron"}, form.default_button)
    assert (url, body) == ("http://site.test/b/find?token=a%26b&q=grey+heron&c=on&s=2&go=1&far=9", None)


def test_a_submission_is_in_the_encoding_of_the_page_or_the_one_that_the_form_asks_for():
    html = "<form method=POST><input name=q></form><form accept-charset=UTF-8 action=/s><input name=q></form>"
    post, get = forms_of(html, "gbk")
    assert post.submit({"q": "候鸟"}, None) == ("http://site.test/a/page?old=1", "q=%BA%F2%C4%F1")
    assert get.submit({"q": "候鸟"}, None).url == "http://site.test/s?q=%E5%80%99%E9%B8%9F"


def test_a_form_between_a_table_and_its_rows_keeps_its_fields():
    first, second = forms_of(
        "<table><form action=/a><tr><td><input name=a></td></tr></form><form action=/b><tr><td><input name=b></table>"
    )
    assert [[field.name for field in form.fields] for form in (first, second)] == [["a"], ["b"]]


def test_a_site_wide_form_has_one_key():
    html = "<form><input type=hidden name=token value={}><input name=q></form>"
    (here,), (there,) = forms_of(html.format(1)), forms_of(html.format(2), url="http://site.test/b")
    (elsewhere,) = forms_of(html.format(1), url="http://other.test/b")
    assert here.key == there.key != elsewhere.key
