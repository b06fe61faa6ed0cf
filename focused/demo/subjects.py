"""What the demo's articles are about."""

from typing import NamedTuple


class Subject(NamedTuple):
    section: str
    titles: list[str]
    sentences: list[str]  # {} is the article's title


def _subject(section: str, titles: str, *sentences: str) -> Subject:
    return Subject(section, titles.split(", "), list(sentences))


ENGLISH = {
    "birds": _subject(
        "Birds",
        "Grey heron, Arctic tern, Barn swallow, Kingfisher, Puffin, Curlew, Osprey, Nightjar, Skylark, Goldfinch",
        "{} is a bird that watchers know by its plumage and its call.",
        "In the breeding season the pair builds a nest and guards the eggs.",
        "Like many a bird of the north, it makes a long migration each autumn.",
        "The chicks leave the nest once their flight feathers have grown.",
        "Flocks gather on the marsh to feed before migration.",
    ),
    "cooking": _subject(
        "Cooking",
        "Onion soup, Sourdough, Risotto, Apple tart, Lentil curry, Dumplings, Paella, Pancakes, Pickles, Ramen",
        "{} is a dish that rewards a patient cook.",
        "Warm the butter in a heavy pan and season with salt and pepper.",
        "The recipe serves four, and keeps for two days in the fridge.",
        "Let the flour and water rest while the oven heats.",
        "Taste the sauce, then add herbs just before serving.",
    ),
    "railways": _subject(
        "Railways",
        "Night trains, Signal boxes, Engines, Narrow gauge, Viaducts, Trams, Depots, Sleepers, Tunnels, Metros",
        "{} changed how the railway carried people and goods.",
        "The locomotive leaves the station on a single track.",
        "A new timetable put more trains on the main line.",
        "Engineers relaid the rails and lengthened every platform.",
        "Passengers change at the junction for the coast.",
    ),
    "football": _subject(
        "Football",
        "Offside, Penalties, Derby day, Goalkeepers, Transfers, Cup finals, Pressing, Corners, Referees, Academies",
        "{} can decide a match in a minute.",
        "The coach moved a midfielder forward after half time.",
        "Supporters filled the stadium for the last game of the league.",
        "A late goal kept the club near the top of the table.",
        "The striker trained alone before rejoining the team.",
    ),
    "astronomy": _subject(
        "Astronomy",
        "Saturn, Comets, Eclipses, Nebulae, Pulsars, Meteors, Andromeda, Sunspots, Exoplanets, Quasars",
        "{} can be studied with a modest telescope on a dark night.",
        "Its light has crossed space for ages before it reaches the observatory.",
        "Astronomers measure the orbit against distant stars.",
        "Gravity draws gas and dust together across the galaxy.",
        "A long exposure shows what the eye cannot see in the sky.",
    ),
}

CHINESE = {
    "birds": _subject(
        "鸟类",
        "丹顶鹤, 大雁, 白鹭, 家燕, 黑脸琵鹭, 朱鹮, 天鹅, 鸳鸯, 戴胜, 红嘴鸥",
        "{}是观鸟爱好者熟悉的鸟类，羽毛十分醒目。",
        "每到秋天，候鸟沿着海岸向南迁徙。",
        "繁殖季节里，亲鸟轮流筑巢、孵卵。",
        "湿地为迁徙途中的候鸟提供了食物。",
        "保護區記錄到的鳥類和候鳥逐年增加。",
    ),
    "cooking": _subject(
        "美食",
        "麻婆豆腐, 小笼包, 红烧肉, 酸辣汤, 葱油饼, 蛋炒饭, 饺子, 月饼, 火锅, 凉面",
        "{}是一道家常菜，做法并不复杂。",
        "锅里放油，加入葱姜，用小火炒出香味。",
        "面粉加水揉成面团，醒半个小时。",
        "出锅前加盐和酱油调味。",
        "这份菜谱够四个人吃。",
    ),
    "railways": _subject(
        "铁路",
        "高速列车, 卧铺, 蒸汽机车, 编组站, 磁浮, 地铁, 铁路桥, 时刻表, 窄轨, 货运专线",
        "{}改变了铁路运输的面貌。",
        "列车从车站出发，沿着干线行驶。",
        "新的运行图增加了夜间车次。",
        "工人更换了钢轨，加长了站台。",
        "旅客可以在枢纽换乘。",
    ),
    "football": _subject(
        "足球",
        "越位, 点球, 德比战, 守门员, 转会, 杯赛决赛, 角球, 裁判, 青训, 任意球",
        "{}常常决定一场比赛的胜负。",
        "教练在下半场调整了阵型。",
        "球迷坐满了整个球场。",
        "最后一分钟的进球让球队升到联赛第二。",
        "前锋伤愈后恢复了训练。",
    ),
    "astronomy": _subject(
        "天文",
        "土星, 彗星, 日食, 星云, 脉冲星, 流星雨, 银河, 太阳黑子, 黑洞, 北斗七星",
        "{}在晴朗的夜晚可以用望远镜研究。",
        "天文台记录了它的亮度和轨道。",
        "引力把气体和尘埃聚集成恒星。",
        "这些光在宇宙中走了很久。",
        "长时间曝光能拍到暗弱的天体。",
    ),
}
