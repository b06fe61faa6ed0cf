"""The words with which shops mark prices, stock and buying, and the names that they give their elements."""

import re


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


# Labels, just before an amount.
OLD_LABEL = _any(
    r"\b(?:was|list price|list|rrp|msrp|m\.r\.p|mrp|uvp|pvp|reg|regular|originally|original|compare at|retail|statt"
    r"|antes|avant|conseillé|consigliato|listino|previous|before|starting (?:price|bid))\b"
    r"|(?:原|起拍)[价價]|[市专專吊划劃门門][场場柜櫃牌线線市]价?[价價]"
    r"|定[价價]|参考价|日常价|建議售價|零售价|指导价|정가"
)
NOW_LABEL = _any(
    r"\b(?:now|sale|only|deal|our price|your price|special|jetzt|nur|ahora|oferta|offerta|por)\b"
    r"|(?:促[销銷]|[现現特售]|活[动動]|秒[杀殺]|[抢搶团團][购購]|[优優]惠|折[后後扣]|到手|券[后後]|網路)[价價]|券[后後]"
)
COUPON_LABEL = _any(r"券[后後]|到手[价價]|(?:with|after) coupon")
PRICE_LABEL = _any(r"price|prix|preis|pre[cçz]+i?o|prijs|pris|cena|цена|hinta|[价價価]|가격|\bbid\b")
ASIDE_BEFORE = _any(
    r"\b(?:sav(?:e|ings?)|shipping|delivery|postage|over|above|under|up to|spend|orders?|total|subtotal|fee"
    r"|versand\w*|spar\w+|livraison|économi\w+|spedizione|risparmi\w*|env[ií]o|ahorr\w+|frete"
    r"|dostaw\w+|доставка|coupon|voucher)\b"
    r"|\b(?:ex|excl?|excluding|without|ohne|zzgl|sin|senza|be[zs]|brez|fara)\.? "
    r"(?:vat|tax|gst|mwst|iva|tva|dph|ddv|pdv)\b"
    r"|[运運邮郵][费費]|[满滿减減省返领領]|定金|订金|优惠券|[-+−]\s*$|\d\s?x\s*(?:de\s*)?$"
)
# Just after an amount.
ASIDE_AFTER = _any(
    r"\s?(?:\(?(?:/|per |pro |par |a )\s?(?:mo|mes|mois|week|year|kg|100|l\b|m\b|oz|ounce|count|lb|unit|st)|off\b"
    r"|\(?(?:ex|excl?)\.? (?:vat|tax|gst)|ht\b|netto"
    r"|shipping|delivery|postage|versand|or more|[mb]illion|bn\b|[mk]\b|x\s?\d"
    r"|/?[月期]|包[邮郵]|免[运運]|[优優]惠券|券(?![后後])|以上)"
)
BUY = _any(
    r"add to (?:shopping |my )?(?:cart|basket|bag|trolley)|buy (?:it )?now|pre-?order now|place bid|in den (?:warenkorb"
    r"|einkaufswagen)|au panier|acheter|al carrello|acquista|al carr(?:it)?o|a la cesta|comprar|ao carrinho|do koszyka"
    r"|do košíku|košarico|winkelwagen|varukorg|ostoskoriin|sepete ekle|в корзину|купить|[加放]入[购購]物[车車袋]"
    r"|(?:立即|马上|馬上|直接)[购購抢搶][买買购購]|カートに入れる|장바구니|구매하기"
)
SOLD_OUT = _any(
    r"out.?of.?stock|sold.?out|discontinued|(?:currently |temporarily )unavailable|not in stock|^oos$|ausverkauft"
    r"|nicht verfügbar|épuisé|agotado|non disponibile|售[罄完]|[缺无無][货貨]|已下架"
)
PREORDER = _any(r"pre.?order|pre.?sale|back.?order|[预預][售订訂购購]")
IN_STOCK = _any(r"in.?stock|limited.?availability|online.?only|auf lager|en stock|[有现現][货貨]")

# A heading over other products.
OTHERS_HEADING = _any(
    r"(?m)^.{0,25}(?:(?:related|similar|recommended|more) (?:products|items)|also (?:like|viewed|bought)"
    r"|recently viewed|ähnliche|similaires|relacionados|correlati|podobn|похожие|猜你喜欢|也[看买買]了|看了又看"
    r"|相[关關似](?:商品|推[荐薦])|[为為][你您]推[荐薦]).{0,15}$"
)

# Names of elements.
PRICE_NAME = _any(r"price|prix|preis|pre[cz]+i?o|prijs|cena|amount|\bcost\b|jiage")
OLD_NAME = _any(
    r"\b(?:old|was|strike\w*|struck|crossed|through|list|rrp|msrp|uvp|orig\w*|compare|previous|before|market|del"
    r"|retail|barre\w*|oldprice|priceold|listprice)\b"
)
NOW_NAME = _any(r"\b(?:sale|special|current|now|final|new|our\w*|actual|main|offer|deal\w*|promo\w*|selling|buy\w*)\b")
PRODUCT_NAME = _any(r"\b(?:pdp|product (?:info|detail|main|summary|page)\w*|buy ?box|detail|summary)\b")
ELSEWHERE_NAME = _any(
    r"related|recommend|similar|carousel|slider|swiper|slick|upsell|cross ?sell|accessor|recent|sponsor|\balso\b"
    r"|\b(?:mini ?cart|footer|menu|nav|banner|modal|popup|popover|review|comment|tile)s?\b"
)
MARGIN_NAME = _any(r"\b(?:sidebar|advert\w*|ads?|footer)\b")
FEE_NAME = _any(r"ship|deliver|saving|\bsave\b|install?ment|\bunit\b|month|financ|credit|warranty|\btax\b|\bfee\b")


def availability_of(text: str | None) -> str | None:
    for name, pattern in (("out_of_stock", SOLD_OUT), ("preorder", PREORDER), ("in_stock", IN_STOCK)):
        if text and pattern.search(text):
            return name
    return None
