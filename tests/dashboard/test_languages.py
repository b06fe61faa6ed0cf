import runpy
from pathlib import Path
from string import Formatter

from focused.dashboard.languages import translate
from focused.records import reasons
from focused.records.errors import FocusedError
from focused.records.reason import Message, Reason


def test_every_text_has_its_chinese_and_it_is_compiled():
    """After a change of texts, run tools/translations.py."""
    catalogues = runpy.run_path(str(Path(__file__).parents[2] / "tools/translations.py"))["catalogues"]()
    messages = [message for catalogue in catalogues.values() for message in catalogue if message.id]
    assert len(messages) > 300 and [each.id for each in messages if not each.string] == []
    for each in messages:
        values = [7 for _, name, *_ in Formatter().parse(each.id) if name is not None]
        assert translate("zh", each.id, *values) == each.string.format(*values)
        assert each.string.count("{") == len(values)


def test_reasons_keep_their_values_and_what_is_unknown():
    assert translate("zh", reasons.RAN_DRY(5, 500).words()) == "最近 500 页中相关页面不足 5 个"
    error = FocusedError(reasons.NO_SEED("{odd}", reasons.TIMED_OUT))
    assert translate("zh", error.words()) == "种子网址均无法抓取：{odd}：超时"
    assert translate("en", error.words()) == str(error) == "no seed could be fetched: {odd}: timed out"
    assert translate("zh", FocusedError(Message("Error {}", 7)).words()) == "错误 7"
    assert [translate("zh", text) for text in ("", "an {odd} text")] == ["", "an {odd} text"]


def test_an_error_of_the_crawls_process_is_translated():
    error = FocusedError(Message("cannot use the store {}: {}{}", Path("{a}"), Message("it was interrupted"), ""))
    words = Reason.load(error.reason.dump()).words()
    assert (
        words == str(error) and translate("zh", words) == f"无法使用存储 {{a}}：{translate('zh', 'it was interrupted')}"
    )
