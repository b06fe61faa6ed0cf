"""A topic's definition. The fields of the file, the flags and the spider arguments are all these."""

import re
from collections.abc import Collection
from pathlib import PurePath
from typing import Annotated, Self, get_args

from pydantic import ConfigDict, Field, field_validator, model_validator

from focused.records.concept import Concept
from focused.records.document import PageType
from focused.records.reason import Message
from focused.topics.added import AddedFields, added_fields
from focused.topics.fields import (
    CssSelectors,
    Domains,
    Duration,
    File,
    Hint,
    Ignored,
    Languages,
    PageTypes,
    Patterns,
    Places,
    Queries,
    Table,
    Urls,
    Words,
    is_url,
    web_url,
)

MAX_KEYWORDS = 1000
_ALL_BUT_LISTS = frozenset(get_args(PageType)) - {"list"}
Name = Annotated[str, Hint("NAME")]


class Topic(AddedFields):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, allow_inf_nan=False, protected_namespaces=())

    name: Name = Field("", max_length=100, description="The topic's identity in a store. By default its first keyword.")
    keywords: Words = Field([], description="Words and phrases, in Chinese or English.")
    seeds: Urls = Field([], description="URLs to start from, or files that list them.")
    examples: Places = Field([], description="Pages that are on the topic: URLs or files.")
    negative_keywords: Words = Field([], description="Words and phrases that speak against the topic.")
    negative_examples: Places = Field([], description="Pages that are not on the topic: URLs or files.")
    ontology: File = Field(None, description="An OWL, RDFS or SKOS file.")
    concepts: Words = Field([], description="The ontology's concepts that make up the topic: labels or IRIs.")
    near_concepts: list[Concept] = Field([], description="Filled in from the ontology, so that a store needs no file.")
    dictionary: File = Field(None, description="A file of words that are never split, one a line.")
    content: CssSelectors = Field([], description="Where a page's content is, on the pages that have such elements.")
    exclude: CssSelectors = Field([], description="Elements that are never content.")
    page_types: PageTypes = Field([], description="The types of page to keep. By default all but list.")
    languages: Languages = Field([], description="The languages to keep and prefer, such as zh,en. By default all.")

    revisit: Annotated[Duration | None, Hint("TIME")] = Field(
        None,
        ge=1,
        description="The longest that a seed or a productive list goes unchecked, such as 6h. By default a day.",
    )
    pinned: Urls = Field([], description="Pages to check as often as the seeds, and to report on in any case.")
    ignore: Ignored = Field([], description="What is no change: CSS selectors and regular expressions.")
    alerts: Queries = Field([], description="Tell only of pages that match one of these search queries.")

    classifier: Name = Field("self-training", description="How pages are judged: a name or a dotted path.")
    model: File = Field(None, description="A classifier that `focused train` saved.")
    model_classes: Annotated[Words, Hint(needs="model")] = Field(
        [], description="Which of the model's classes make up the topic."
    )
    semantic: bool = Field(False, description="Judge pages and links by meaning too. Downloads an embedding model.")
    semantic_model: Annotated[str | None, Hint("NAME", has_backslashes=True)] = Field(
        None, description="The embedding model: a Hugging Face name, or a folder."
    )
    threshold: float = Field(0.5, ge=0, le=1, description="The score from which a page is relevant.")
    strategy: Name = Field("learning", description="How links are scored: a name or a dotted path.")
    required_marks: Words = Field([], description="The marks that its spider must set on a relevant page.")
    strategy_options: Table = Field({}, description="The strategy's own parameters, as a table or JSON.")
    min_link_score: float = Field(0, ge=0, description="Links that score less stay unfetched.")

    allowed_domains: Domains = Field([], description="Follow links only to these domains and their subdomains.")
    blocked_domains: Domains = Field([], description="Never fetch from these domains or their subdomains.")
    allowed_urls: Patterns = Field([], description="Follow only links that match one of these regular expressions.")
    blocked_urls: Patterns = Field([], description="Never fetch URLs that match one of these regular expressions.")
    max_depth: int | None = Field(None, ge=0, description="The most links between a seed and a page.")
    max_pages_per_host: int | None = Field(None, ge=1, description="The most pages to keep from one host.")

    @field_validator("keywords", "negative_keywords")
    @classmethod
    def _check_keywords(cls, keywords: list[str]) -> list[str]:
        if len(keywords) > MAX_KEYWORDS:
            raise ValueError(Message("there are {}, and the limit is {}", len(keywords), MAX_KEYWORDS))
        for keyword in keywords:
            if not any(map(str.isalnum, keyword)):
                raise ValueError(Message("{} has no letter or digit", repr(keyword)))
        return keywords

    @field_validator("examples", "negative_examples")
    @classmethod
    def _resolve_urls(cls, places: list[str]) -> list[str]:
        return [web_url(place) if is_url(place) else place for place in places]

    @model_validator(mode="after")
    def _name_it(self) -> Self:
        if not self.name:
            words, files = [*self.keywords, *self.concepts, *self.model_classes], [*self.examples, self.model or ""]
            self.name = words[0][:100] if words else PurePath(files[0]).stem
        return self

    @property
    def has_subject(self) -> bool:
        """Whether anything says what the topic is about."""
        return bool(self.keywords or self.examples or self.model or self.concepts)

    @property
    def kept_types(self) -> Collection[str]:
        """A site's own spider, with no subject, may want every page."""
        return self.page_types or (_ALL_BUT_LISTS if self.has_subject else get_args(PageType))

    @property
    def is_semantic(self) -> bool:
        """To name a model is to ask for it."""
        return self.semantic or (bool(self.semantic_model) and "semantic" not in self.model_fields_set)

    @property
    def other_starts(self) -> list[str]:
        """Where a crawl can start besides the seeds and the examples."""
        return [url for fields in added_fields(self) for url in fields.starting_points()]

    @property
    def folder_name(self) -> str:
        return re.sub(r"[^\w+#-]+", "-", self.name).strip("-") or "topic"
