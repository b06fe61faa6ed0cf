"""What an element's tag, class, id and role say that it is for. The models learn how far to believe them."""

import re
from functools import lru_cache

_WORDS = {
    "nav": "nav navbar navigation menu menubar menuitem submenu dropdown megamenu topnav subnav navheader navfooter",
    "header": "header masthead banner topbar top head logo brand",
    "footer": "footer foot contentinfo copyright colophon bottom legal",
    "aside": "aside sidebar side complementary widget widgets rail secondary",
    "comment": "comment comments respond disqus discussion",
    "reply": "reply replies answer answers message postbit postbody thread topic forum",
    "related": "related recommend recommended recommendations more popular trending recent latest similar hot upsell",
    "share": "share sharing social follow like reward donate print",
    "advert": "ad ads advert advertisement sponsor sponsored promo newsletter subscribe signup cta",
    "dialog": "dialog modal popup overlay cookie cookies consent gdpr drawer tooltip offcanvas",
    "form": "form search login label fieldset filter filters facet facets sort",
    "button": "button btn toolbar actions controls tools",
    "crumbs": "breadcrumb breadcrumbs crumb crumbs bread",
    "pager": "pager pagination paginator paging pagenav pagenavi prev next previous",
    "toc": "toc outline",
    "tags": "tag tags category categories keywords",
    "meta": "meta info date time published posted timestamp stats",
    "author": "author byline writer bio profile user username avatar signature",
    "title": "title headline heading subject",
    "caption": "figure figcaption caption credit gallery photo image video",
    "card": "card item teaser excerpt summary preview tile",
    "list": "list grid archive archives results listing feed collection posts products index",
    "slides": "carousel slider swiper slide slick testimonial testimonials",
    "product": "product price cart sku buy",
    "review": "review reviews rating",
    "panel": "faq accordion tab tabs details collapse",
    "hero": "hero intro lead description",
    "hidden": "hidden hide invisible noscript mobile",
    "main": "main",
    "article": "article story",
    "post": "post entry blog",
    "content": "content body text",
    "prose": "prose markdown rich richtext rte wysiwyg documentation docs document section chapter",
}
HINTS = {name: 1 << place for place, name in enumerate(_WORDS)}
_BITS = {word: HINTS[name] for name, words in _WORDS.items() for word in words.split()}
_WORD = re.compile(r"[A-Z]?[a-z]+")
# Classes that name a state or one page's subject, and so differ between pages that are made alike.
_UNSTABLE = re.compile(r"active|current|selected|open|odd|even|first|last|^(?:is|has|tag|category)-|[:\[]")
_NUMBERED = re.compile(r"\d[\w-]*")
_LONGEST_NAME, _MOST_READ = 40, 200


@lru_cache(maxsize=1 << 14)
def describe(tag: str, classes: str | None, identity: str | None, role: str | None) -> tuple[str, bytes, int]:
    """A box's name, as text and as bytes, and its hints."""
    hints, name = _BITS.get(tag, 0), tag
    # A heading's or a section's id is made from its words.
    said = f"{classes or ''} {role or ''} {identity if identity and identity.count('-') < 3 and tag == 'div' else ''}"
    for word in said[:_MOST_READ].split():
        hints |= _hints_of(word)
    for word in (classes or "")[:_MOST_READ].split():
        if stable := _stable(word):
            name = f"{tag}.{stable}"
            break
    return name, name.encode(), hints


@lru_cache(maxsize=1 << 14)
def _hints_of(name: str) -> int:
    hints = 0
    if not name.startswith(("tag-", "category-", "text-")) and ":" not in name:
        for word in _WORD.findall(name):
            hints |= _BITS.get(word.lower(), 0)
    return hints


@lru_cache(maxsize=1 << 14)
def _stable(name: str) -> str:
    return "" if _UNSTABLE.search(name) else _NUMBERED.sub("", name)[:_LONGEST_NAME]
