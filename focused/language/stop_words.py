"""Words that carry grammar and no topic. A crawl's first pages are too few for IDF to find them."""

_ENGLISH = """
a about above after again against all also although am among an and another any are as at be because been before being
below between both but by can cannot could did do does doing down during each either for from further had has have
having he her here hers herself him himself his how however i if in into is it its itself just many may me might more
most much must my neither no nor not now of off often on once only onto or other others our ours out over own per
rather s same shall she should since so some such t than that the their theirs them themselves then there therefore
these they this those though through thus to too under until up upon us very via was we were what when where whether
which while who whom whose why will with within without would yet you your yours
"""
_CHINESE = """
的 地 得 了 着 过 是 在 有 和 与 及 或 或者 以及 并 并且 而 而且 但 但是 然而 因为 所以 因此 如果 若 则
虽然 不 没 没有 也 都 就 还 又 很 更 最 把 被 让 给 对 对于 关于 从 自 到 向 于 以 为 为了 由 由于 之
其 所 这 那 此 该 这个 那个 这些 那些 这样 这种 哪 什么 怎么 我 你 您 他 她 它 我们 你们 他们 她们 它们
自己 一 一个 一些 一种 个 些 等 吗 呢 吧 啊 会 能 可 可以 可能 要 将 已 已经 上 下 中 里 时 后 前
"""

STOP_WORDS = frozenset((_ENGLISH + _CHINESE).split())
