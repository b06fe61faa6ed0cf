"""Whether one text answers a query, without the index."""

from focused.search.query import parse_query, site_names
from focused.search.tokens import tokens


def answers(query: str, url: str, text: str) -> bool:
    parsed, names, spaced = parse_query(query), set(site_names(url)), f" {' '.join(tokens(text))} "

    def has(phrase: str) -> bool:
        return f" {' '.join(tokens(phrase))} " in spaced

    is_on_site = (not parsed.sites or not names.isdisjoint(parsed.sites)) and names.isdisjoint(parsed.excluded_sites)
    return is_on_site and all(any(map(has, each)) for each in parsed.required) and not any(map(has, parsed.excluded))
