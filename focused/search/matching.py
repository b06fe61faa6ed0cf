"""From a parsed query to tantivy's."""

from collections.abc import Iterable

import tantivy
from tantivy import FieldType, Occur

from focused.language.folding import HAS_HAN
from focused.search.index import SCHEMA
from focused.search.query import ParsedQuery
from focused.search.tokens import tokens

_TITLE_WEIGHT = 2.0
_TOGETHER_WEIGHT = 0.5  # for a title that has the words as they were typed


def matching(query: ParsedQuery, since: float | None, until: float | None, every_word: bool = True) -> tantivy.Query:
    clauses = []
    for choices in query.required:
        is_needed = every_word or all(choice in query.quoted for choice in choices)
        clauses.append((Occur.Must if is_needed else Occur.Should, _any_of(map(_anywhere, choices))))
    words = tantivy.Query.boolean_query(clauses) if clauses else tantivy.Query.all_query()
    clauses = [(Occur.Must, words), *((Occur.MustNot, _anywhere(phrase)) for phrase in query.excluded)]
    clauses += [(Occur.Should, _phrase("title", word)) for word in query.optional]
    if len(query.required) + len(query.optional) > 1:
        clauses.append((Occur.Should, tantivy.Query.boost_query(_phrase("title", query.wording), _TOGETHER_WEIGHT)))
    if query.sites:
        clauses.append(_filter(tantivy.Query.term_set_query(SCHEMA, "site", query.sites)))
    if query.excluded_sites:
        clauses.append((Occur.MustNot, tantivy.Query.term_set_query(SCHEMA, "site", query.excluded_sites)))
    if since is not None or until is not None:
        bounds = (since or 0.0, float("inf") if until is None else until)
        clauses.append(_filter(tantivy.Query.range_query(SCHEMA, "fetched_at", FieldType.Float, *bounds, True, False)))
    return tantivy.Query.boolean_query(clauses)


def _any_of(queries: Iterable[tantivy.Query]) -> tantivy.Query:
    return tantivy.Query.boolean_query([(Occur.Should, each) for each in queries])


def _filter(query: tantivy.Query) -> tuple[Occur, tantivy.Query]:
    return Occur.Must, tantivy.Query.const_score_query(query, 0.0)


def _anywhere(phrase: str) -> tantivy.Query:
    return _any_of([tantivy.Query.boost_query(_phrase("title", phrase), _TITLE_WEIGHT), _phrase("text", phrase)])


def _phrase(field: str, phrase: str) -> tantivy.Query:
    found = tokens(phrase)
    pairs = {at for at, token in enumerate(found) if len(token) == 2 and HAS_HAN.match(token)}
    # A pair implies its two characters, and is far rarer.
    placed = [(at, token) for at, token in enumerate(found) if at in pairs or not {at - 1, at + 1} & pairs]
    if len(placed) > 1:
        return tantivy.Query.phrase_query(SCHEMA, field, list(placed))
    return tantivy.Query.term_query(SCHEMA, field, placed[0][1], "freq") if placed else tantivy.Query.empty_query()
