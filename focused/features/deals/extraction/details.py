"""What the visible page says of its product, besides the price."""

import re

from selectolax.lexbor import LexborNode

from focused.features.deals.extraction.layout import PageLayout
from focused.features.deals.offer import Offer, valid_gtin


def _labelled(labels: str) -> re.Pattern[str]:
    return re.compile(rf"^(?:{labels})(?:\s?[:：#]\s?|\n)([^\n]{{1,60}})$", re.IGNORECASE | re.MULTILINE)


_BRAND = _labelled("brand|manufacturer|品牌")
_MODEL = _labelled(r"model(?: number| no\.?)?|item model number|mpn|(?:产品|商品)?型[号號]")
_SKU = _labelled(r"sku|item (?:number|no\.?)|product code|商品[编編][号號]|[货貨][号號]")
_GTIN = _labelled("gtin|ean|upc|isbn(?:-13)?|barcode|(?:商品)?[条條]形?[码碼]")


def visible_details(layout: PageLayout, start: int) -> Offer:
    """From `start` on: menus before the heading have such words too."""

    def value(pattern: re.Pattern[str]) -> str | None:
        match = pattern.search(layout.text, start)
        return match[1].strip() if match else None

    pictures = (each for each in layout.elements if each.tag == "img" and each.start >= start - 200)
    picture = next((each.node for each in pictures if "logo" not in f"{each.names}{each.node.attrs.get('src')}"), None)
    return Offer(
        brand=value(_BRAND),
        model=value(_MODEL),
        sku=value(_SKU),
        gtin=valid_gtin(value(_GTIN)),
        category=_category(layout),
        image=source_of(picture),
    )


def source_of(picture: LexborNode | None) -> str | None:
    """A picture that loads late keeps a placeholder in `src`."""
    return (picture.attrs.get("data-src") or picture.attrs.get("src")) if picture else None


def _category(layout: PageLayout) -> str | None:
    """The last link of the breadcrumbs, without the home page and the page itself."""
    trail = layout.tree.css_first("[class*=crumb i]:has(a), [id*=crumb i]:has(a), [aria-label*=crumb i]:has(a)")
    names = [" ".join(link.text().split()) for link in trail.css("a")[1:]] if trail else []
    own = layout.words(layout.heading) if layout.heading else ""
    return next((name[:100] for name in reversed(names) if name and name != own), None)
