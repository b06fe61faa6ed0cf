"""Reading OWL, RDFS and SKOS files. Nothing that a file imports or points to is fetched."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from rdflib import OWL, RDF, RDFS, SKOS, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from focused.pages.files import read_bytes, read_text
from focused.records.errors import FocusedError

_SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
_NAMES = (SKOS.prefLabel, RDFS.label, URIRef(f"{_SKOS_XL}prefLabel"))
_SYNONYMS = (
    SKOS.altLabel,
    SKOS.hiddenLabel,
    URIRef(f"{_SKOS_XL}altLabel"),
    URIRef("http://www.geneontology.org/formats/oboInOwl#hasExactSynonym"),
)
# What the object of a statement is to its subject.
_RELATIONS = {
    SKOS.broader: "broader",
    SKOS.broadMatch: "broader",
    RDFS.subClassOf: "broader",
    SKOS.narrower: "narrower",
    SKOS.narrowMatch: "narrower",
    SKOS.related: "related",
    SKOS.relatedMatch: "related",
    SKOS.exactMatch: "same",
    OWL.equivalentClass: "same",
    OWL.sameAs: "same",
}
_INVERSE = {"broader": "narrower", "narrower": "broader", "related": "related", "same": "same"}
_BUILT_IN = (str(OWL), str(RDF), str(RDFS), str(SKOS))
_XML = re.compile(r"\s*<(\?xml|!|[\w:]+\s)")

# It warns, with a traceback, of every date and IRI that it finds odd.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)


@dataclass(slots=True)
class Term:
    """A concept as the file has it."""

    names: list[str] = field(default_factory=list)
    synonyms: list[str] = field(default_factory=list)
    neighbours: set[tuple[str, str]] = field(default_factory=set)  # (relation, IRI)


def read_ontology(path: Path) -> dict[str, Term]:
    """The file's concepts, by IRI."""
    graph, terms = _parse(path), defaultdict[str, Term](Term)
    classes = {node for kind in (OWL.Class, RDFS.Class) for node in graph.subjects(RDF.type, kind)}
    concepts = classes | set(graph.subjects(RDF.type, SKOS.Concept))
    for node in filter(_is_concept, concepts):
        terms[str(node)] = Term()
    for subject, relation, other in _relations(graph, classes, concepts):
        if _is_concept(subject) and _is_concept(other) and subject != other:
            terms[str(subject)].neighbours.add((relation, str(other)))
            terms[str(other)].neighbours.add((_INVERSE[relation], str(subject)))
    if not terms:
        raise FocusedError(f"{path} has no OWL, RDFS or SKOS concepts")
    for iri, term in terms.items():
        names = _labels(graph, URIRef(iri), _NAMES)
        term.names, term.synonyms = _texts(names), _texts(_labels(graph, URIRef(iri), _SYNONYMS))
        # Many OWL files have their English in the IRI alone. One with a digit is a code.
        if not any((name.language or "en").lower().startswith("en") for name in names):
            words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]+", " ", local_name(iri)).strip()
            term.names += [words] if words and not re.search(r"[\d%]", words) else []
    return dict(terms)


def local_name(iri: str) -> str:
    return re.split(r"[#/:]", iri)[-1]


def _parse(path: Path) -> Graph:
    text = read_text(path, "replace")  # XML declares its own encoding
    if re.match(r"\s*(\{|\[\s*\{|Prefix\(|Prefix:|Ontology\(|format-version:)", text) or "<Ontology " in text[:2000]:
        raise FocusedError(f"cannot read {path}: save the ontology as RDF/XML or Turtle")
    syntax = "RDF/XML" if _XML.match(text) else "Turtle"
    text = read_text(path) if syntax == "Turtle" else text
    try:
        if syntax == "Turtle":
            return Graph().parse(data=re.sub(r"\r\n?", "\n", text), format="turtle", publicID=path.resolve().as_uri())
        return Graph().parse(data=read_bytes(path), format="xml", publicID=path.resolve().as_uri())
    except Exception as error:  # each of rdflib's parsers has errors of its own
        raise FocusedError(f"cannot read {path} as {syntax}: {' '.join(str(error).split())[:160]}") from error


def _relations(graph: Graph, classes: set[Node], concepts: set[Node]) -> Iterator[tuple[Node, str, Node]]:
    for predicate, relation in _RELATIONS.items():
        for subject, other in graph.subject_objects(predicate):
            if isinstance(other, BNode):
                yield from ((subject, how, part) for how, part in _expression(graph, other))
            else:
                yield subject, relation, other
    for individual, kind in graph.subject_objects(RDF.type):
        if kind in classes and individual not in concepts:
            yield individual, "broader", kind


def _expression(graph: Graph, node: Node) -> Iterator[tuple[str, Node]]:
    """The classes in an OWL definition, such as "a Pizza, and has some CheeseTopping"."""
    try:
        parts = [part for parts in graph.objects(node, OWL.intersectionOf) for part in graph.items(parts)]
    except ValueError:  # a list that loops
        parts = []
    for part in [node, *parts]:
        yield "broader", part
        for restriction in (OWL.someValuesFrom, OWL.hasValue):
            yield from (("related", other) for other in graph.objects(part, restriction))


def _is_concept(node: Node) -> bool:
    return isinstance(node, URIRef) and not str(node).startswith(_BUILT_IN)


def _labels(graph: Graph, node: Node, predicates: tuple[URIRef, ...]) -> list[Literal]:
    values = [value for predicate in predicates for value in graph.objects(node, predicate)]
    spelled = [form for value in values for form in graph.objects(value, URIRef(f"{_SKOS_XL}literalForm"))]
    return [value for value in values + spelled if isinstance(value, Literal)]


def _texts(labels: list[Literal]) -> list[str]:
    return sorted({" ".join(label.split()) for label in labels if any(map(str.isalnum, label))})
