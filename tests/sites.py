"""Made-up sites whose pages share a frame that the one-page model takes for content."""

from random import Random

WORDS = str.split(
    "library canteen garden parking laboratory stadium museum clinic chapel workshop bridge archive opens closes "
    "moves reopens expands monday friday winter summer early late north south students visitors staff repair paint"
)
ABOUT = (
    "本站由志愿者维护，长期整理操作系统课程的资料，其中包括进程、线程、信号量和文件系统，欢迎各位读者来信指正。",
    "我们每周更新一次，所有文章都经过两位编辑的审阅，如需转载，请先与编辑部联系，并在文末注明出处，谢谢合作。",
)
STANDARD = "Anyone who disagrees with this decision may appeal in writing within thirty days, and must give reasons."


def sentence(number, length=14):
    return " ".join(Random(number).choices(WORDS, k=length)).capitalize() + "."


def paragraphs(*texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def notice(number, body=None, about=ABOUT, after="", menu="", title=None):
    title = title or sentence(-number - 1, 4)[:-1]
    return (
        f"<html><head><title>{title}</title></head><body>{menu}<div class='wrap'>"
        f"<div class='a'><h1>{title}</h1>{body or paragraphs(sentence(number), sentence(number + 1000))}</div>"
        f"<div class='b'>{paragraphs(*about)}</div>{after}</div></body></html>"
    )


def site(pages, origin=""):
    """By address, with a front page that links to them all."""
    links = "".join(f'<li><a href="/n/{n}.html">{sentence(-n - 1, 4)}</a></li>' for n in range(len(pages)))
    front = f"<html><head><title>Notices</title></head><body><ul>{links}</ul></body></html>"
    return {f"{origin}/": front} | {f"{origin}/n/{n}.html": page for n, page in enumerate(pages)}
