"""The words of forms. Chinese ones are read as English, so that what was learned from one language serves both."""

import re

from focused.language.folding import HAN, HAS_HAN, fold

_GLOSSARY = {
    "search": "搜索 搜寻 搜一下 搜 检索 查询 查找 查一下 找一找 筛选 百度一下 sousuo chaxun jiansuo",
    "keyword": "关键词 关键字 检索词 主题词 guanjianci",
    "login": "登录 登陆 登入 签到 denglu",
    "register": "注册 报名 加入 申请 创建账 创建帐 开户 zhuce baoming",
    "password": "密码 口令 mima",
    "username": "用户名 账号 帐号 账户 帐户 昵称 会员名",
    "email": "邮箱 邮件 电邮 youxiang",
    "phone": "手机号 电话 联系方式 shouji dianhua",
    "captcha": "验证码 校验码 yzm",
    "subscribe": "订阅 退订 dingyue",
    "comment": "评论 留言 回复 回帖 跟帖 发帖 点评 评价 pinglun liuyan",
    "send": "发送 发表 发布",
    "contact": "联系我们 咨询 反馈 投诉 举报",
    "order": "订单 下单 订购 预订 预定 预约 dingdan",
    "buy": "购买 抢购 结算 结账 支付 付款 充值 捐款 捐赠 goumai",
    "cart": "购物车",
    "quantity": "数量",
    "shipping": "收货 收件",
    "vote": "投票",
    "delete": "删除",
    "save": "保存",
    "submit": "提交 确定",
    "name": "姓名",
    "sort": "排序",
    "all": "全部 所有 不限",
    "title": "标题 题名",
    "author": "作者",
    "category": "分类 类别",
}
_ENGLISH = {word: english for english, words in _GLOSSARY.items() for word in words.split()}
_KNOWN = re.compile("|".join(sorted(_ENGLISH, key=lambda word: -len(word))))
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(rf"[^\W\d_{HAN}]+")

SEARCH = re.compile(
    r"search|srch|\bquer(?:y|ies)|keyword|\bfind|\blook ?up|\bfilter|\bbrowse|such|busca|cerca|recherch"
)
QUERY_NAMES = frozenset(["q", "s", "k", "kw", "wd", "qs", "qt", "key", "word", "words", "term", "terms", "keyboard"])


def in_english(text: str) -> str:
    """Lower-case words between single spaces. Chinese that is not in the glossary is left out."""
    text = _HUMP.sub(" ", text)
    text = fold(re.sub(rf"(?<=[{HAN}])\s+(?=[{HAN}])", "", text) if HAS_HAN.search(text) else text)  # 登 录
    return " ".join(_WORD.findall(_KNOWN.sub(lambda match: f" {_ENGLISH[match[0]]} ", text)))
