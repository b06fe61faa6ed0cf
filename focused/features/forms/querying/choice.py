"""The next query for a form."""

from collections.abc import Sequence

import numpy as np

from focused.classifiers.base import Classifier
from focused.features.forms.fields import FormFields
from focused.features.forms.markup.form import Form
from focused.features.forms.querying.fillings import best_filling
from focused.features.forms.querying.values import Value, slots_of
from focused.features.forms.querying.words import promising_terms
from focused.features.forms.querying.yields import Yields
from focused.features.forms.tables import FormQuery
from focused.language.folding import HAS_HAN
from focused.records.page import Page
from focused.store import Database
from focused.topics.topic import Topic

_PAGES_READ, _FEW_RELEVANT = 3000, 5
_LEARNED_WORDS = 5
_FIRST_KEYWORDS = 10  # a long list must not use up the queries before anything is learned
_LEARNED, _LATER_KEYWORD, _OTHER_SCRIPT = 0.8, 0.5, 0.45  # a keyword weighs 1


def next_filling(
    db: Database,
    classifier: Classifier,
    form: Form,
    home: Page,
    queries: Sequence[FormQuery],
    yields: Yields,
) -> dict[str, str] | None:
    topic = classifier.topic
    slots = slots_of(form, FormFields.of(topic).form_values, topic.keywords, classifier.segmenter)
    words: list[Value] = []
    if slots.box:
        asked = [query.filling.get(slots.box, "") for query in queries]
        words = _keywords(topic, form, home)
        if not any(word.weight > _LEARNED and word.text not in asked for word in words):
            avoided = [*topic.keywords, *topic.negative_keywords, *asked]
            learned = _learned_words(db, classifier, yields, avoided, form)
            words += [Value(word, _LEARNED, True) for word in learned if form.can_send(word)]
    return best_filling(slots, words, queries, yields.gains)


def _keywords(topic: Topic, form: Form, home: Page) -> list[Value]:
    """Those in the script of the form's page come first."""
    is_chinese = bool(HAS_HAN.search(f"{home.title} {form.text} {' '.join(each.label for each in form.fields)}"))
    sendable = [word for word in topic.keywords if form.can_send(word)]
    fitting = [word for word in sendable if bool(HAS_HAN.search(word)) == is_chinese] or sendable
    weights = {word: 1 if place < _FIRST_KEYWORDS else _LATER_KEYWORD for place, word in enumerate(fitting)}
    return [Value(word, weights.get(word, _OTHER_SCRIPT), True) for word in sendable]


def _learned_words(db: Database, classifier: Classifier, yields: Yields, avoided: list[str], form: Form) -> list[str]:
    """From the form's own results. Until it has given a few relevant ones, from the whole crawl."""
    verdicts, segmenter = yields.verdicts, classifier.segmenter
    if sum(verdict.relevant for verdict in verdicts.values()) < _FEW_RELEVANT:
        verdicts = db.verdicts.get(classifier.topic.name, db.pages.sample(_PAGES_READ)) | verdicts
    terms = db.pages.terms(db.private_sites.public(sorted(verdicts), shown_to=form.action)[:_PAGES_READ])
    if not (keys := sorted(terms)):
        return []
    scores = np.array([verdicts[key].score * verdicts[key].relevant for key in keys])
    listed = np.array([yields.times_listed[key] or 1 for key in keys], np.float64)
    known = {int(ids[0]) for word in avoided if len(ids := segmenter.ids(word)) == 1}
    words, pages = [], [terms[key] for key in keys]
    for term, holder in promising_terms(classifier, pages, scores, listed, len(known) + 4 * _LEARNED_WORDS):
        if term not in known and (stored := db.pages.get(keys[holder])):
            page = stored.page()
            word = segmenter.spellings(f"{page.title}\n{page.text}").get(term, "")
            words += [word] if len(word) >= (2 if HAS_HAN.search(word) else 3) else []
        if len(words) == _LEARNED_WORDS:
            break
    return words
