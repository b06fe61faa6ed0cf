import pytest

from focused.cli.flags import as_arguments
from focused.records.errors import FocusedError
from focused.topics.fields import web_url
from focused.topics.files import load_topic
from focused.topics.lists import read_labels, read_urls
from focused.topics.plan import make_plan

A, B = "https://a.test/x,y?q=1;2", "https://b.test/"


def saved(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("s.txt", f"{A}\n{B}"),
        ("s.txt", f"My seeds, v1.2\r\n\r\n# old: https://c.test/\r\n- {A}  the best\r\n2. b.test\r\n{A}\r\n"),
        ("s.txt", f"[first]({A})\n<{B}>\n"),
        ("s.txt", f"{A}, {B},\n"),
        ("s.csv", f'Seeds\n,\nName,URL,Found on\nfirst,"{A}",https://c.test/\n,,\nsecond,b.test,\n'),
        ("s.csv", f'sep=;\n名称;网址\n甲;"{A}"\n乙;{B}\n'),
        ("s.csv", f'1,"{A}",first\n2,{B},second\n'),
        ("s.csv", f"url\n{A}\n{B}\n"),
        ("s.tsv", f"first\t{A}\nsecond\t{B}\n"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_seeds_as_people_save_them(tmp_path, name, text, encoding):
    assert read_urls(saved(tmp_path, name, text, encoding)) == [A, B]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("l.txt", f"{A} yes\n{B}  Not relevant # a shop\n"),
        ("l.txt", f"{A},是\n{B}，否\n"),
        ("l.txt", f"Labels\nyes {A}\nno {B}\n"),
        ("l.csv", f'"{A}",1\n{B},0\n'),
        ("l.csv", f'URL;Relevant;Label\n"{A}";FALSE;Y\n{B};TRUE;n\nhttps://c.test/;TRUE;\n'),
    ],
)
def test_labels_as_people_save_them(tmp_path, name, text):
    assert read_labels(saved(tmp_path, name, text)) == {A: True, B: False}


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (read_urls, f"{B}\nbirds of prey\n", "line 2: 'birds of prey' has no URL"),
        (read_urls, "gopher://a.test/\n", "line 1: .* not an http"),
        (read_urls, "name,url\n", "a header on line 1, but no rows"),
        (read_urls, "nothing\n", "has no URL"),
        (read_urls, f'url,name\n{B},"first\n{B}x,second\n', "line 2: a quotation mark"),
        (read_urls, f"url,name\n{A},first\n", "line 2: it has more cells"),
        (read_labels, f"url,label\n{B},maybe\n", "line 2: a label is yes or no, not 'maybe'"),
        (read_labels, f"{B},yes\n{B}?utm_source=a,no\n", "opposite label on line 1"),
        (read_labels, f"1,{B},no\n", "both yes and no"),
        (read_labels, f"{B}\n", "has no labels"),
    ],
)
def test_a_wrong_list_names_the_line(tmp_path, read, text, cause):
    with pytest.raises(FocusedError, match=cause):
        read(saved(tmp_path, "list.csv", text))


def test_seeds_may_name_a_list_anywhere(tmp_path, monkeypatch):
    (tmp_path / "in").mkdir()
    saved(tmp_path / "in", "seeds.txt", A)
    topic = saved(tmp_path / "in", "t.toml", f'keywords = ["bird"]\nseeds = ["seeds.txt", "{B}"]')
    monkeypatch.chdir(tmp_path)
    assert load_topic(str(topic)).seeds == [A, B]
    assert make_plan({"keywords": "bird", "seeds": f"in/seeds.txt,{B}"}).topics[0].seeds == [A, B]
    assert make_plan(as_arguments({"keywords": ["bird"], "seeds": ["in/seeds.txt", B]})).topics[0].seeds == [A, B]
    assert make_plan({"keywords": "bird", "seeds": "b.test/a.txt"}).topics[0].seeds == [f"{B}a.txt"]
    with pytest.raises(FocusedError, match=r"cannot read seeds\.txt"):
        make_plan({"keywords": "bird", "seeds": "seeds.txt"})


def test_a_list_from_a_chinese_spreadsheet(tmp_path):
    text = f'网址,名称,是否相关\r\n"{A}",候鸟迁徙的路线,是\r\n{B},火车时刻表,否\r\n'
    assert read_labels(saved(tmp_path, "l.csv", text, "utf-8-sig")) == {A: True, B: False}
    with pytest.raises(FocusedError, match="CSV UTF-8"):
        read_labels(saved(tmp_path, "l.csv", text, "gbk"))


@pytest.mark.parametrize(
    "text",
    [
        f"观鸟会：{A}\n湿地:{B}。",
        f"请看{A}。另见（{B}）。",
        f"{A}、{B}（官网）",
        f"Birds ({A}), and {B}.",
        f"{A}；《{B}》",
        f"'{A}'\n湿地：b.test。",
    ],
)
def test_urls_in_prose(tmp_path, text):
    assert read_urls(saved(tmp_path, "s.txt", text)) == [A, B]


@pytest.mark.parametrize(
    "path", ["Crane_(bird)", "Apple_Inc.", "鹤（鸟）", "《诗经》", "go?to=https://c.test/", "it's"]
)
def test_punctuation_that_belongs_to_a_url(tmp_path, path):
    assert read_urls(saved(tmp_path, "s.txt", f"see {B}{path}")) == [web_url(B + path)]
