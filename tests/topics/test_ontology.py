from pathlib import Path

import pytest

from focused.classifiers.base import TrainingSet
from focused.classifiers.ontology_net import OntologyNet
from focused.pages.analyser import Analyser
from focused.records.errors import FocusedError
from focused.records.page import Page
from focused.topics.neighbourhood import read_concepts
from focused.topics.topic import Topic

SKOS = Path(__file__).with_name("birds.ttl")
OWL = """<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [<!ENTITY outside SYSTEM "{site}/entity">]>
<rdf:RDF xml:base="http://example.org/food" xmlns="http://example.org/food#" xmlns:owl="http://www.w3.org/2002/07/owl#"
  xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
  <owl:Ontology rdf:about=""><owl:imports rdf:resource="{site}/more.owl"/></owl:Ontology>
  <owl:Class rdf:about="#Soup">
    <rdfs:label xml:lang="zh">汤</rdfs:label><rdfs:comment>&outside;</rdfs:comment>
    <rdfs:subClassOf rdf:resource="http://www.w3.org/2002/07/owl#Thing"/>
  </owl:Class>
  <owl:Class rdf:about="#Chair"><rdfs:subClassOf rdf:resource="http://www.w3.org/2002/07/owl#Thing"/></owl:Class>
  <owl:Class rdf:about="#FishSoup"><owl:equivalentClass><owl:Class><owl:intersectionOf rdf:parseType="Collection">
    <owl:Class rdf:about="#Soup"/>
    <owl:Restriction><owl:onProperty rdf:resource="#has"/><owl:someValuesFrom rdf:resource="#Fish"/></owl:Restriction>
  </owl:intersectionOf></owl:Class></owl:equivalentClass></owl:Class>
  <Soup rdf:about="#Borscht"/>
</rdf:RDF>"""


def near(file, concepts="", **fields):
    found = read_concepts(Topic(ontology=str(file), concepts=concepts, **fields))
    return {concept.labels[0]: (concept.weight, concept.relation) for concept in found}


def test_concepts_count_by_distance():
    assert near(SKOS, "bird") == {
        "bird": (1, "same"),
        "seabird": (0.8, "narrower"),
        "sea eagle": (0.8, "narrower"),
        "albatross": (0.64, "narrower"),
        "animal": (0.4, "broader"),
        "mammal": (0.32, "broader"),
        "feather": (0.4, "related"),
    }


@pytest.mark.parametrize("name", ["Albatross", " 信天翁", "gooney", "c4", "<http://example.org/nature#c4>"])
def test_ways_to_name_a_concept(name):
    assert near(SKOS, name)["albatross"] == (1, "same")


def test_keywords_name_the_concepts_when_none_is_given():
    assert near(SKOS, keywords="nest,bird") == near(SKOS, "bird")


def test_owl_is_read_without_fetching_what_it_points_to(tmp_path, serve):
    web, file = serve(), tmp_path / "food.owl"
    file.write_text(OWL.format(site=web.origin), encoding="utf-8")
    assert near(file, "soup") == {
        "汤": (1, "same"),
        "Fish Soup": (0.8, "narrower"),
        "Borscht": (0.8, "narrower"),
        "Fish": (0.32, "related"),
    }
    assert not web.log


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_turtle_as_windows_saves_it_and_under_another_name(tmp_path, encoding):
    file = tmp_path / "birds.OWL"
    file.write_text(SKOS.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    assert near(file, "鸟类") == near(SKOS, "bird")


@pytest.mark.parametrize(
    ("text", "concepts", "cause"),
    [
        ("{birds}", "albatros", "did you mean 'albatross'"),
        ('{birds} :c9 a skos:Concept ; skos:prefLabel "Bird" .', "bird", "names 2 concepts.*nature#c9"),
        ("{birds}", "", "give concepts"),
        ("{birds} :c9 a", "bird", "as Turtle"),
        ("<?xml version='1.0'?><a>", "bird", "as RDF/XML"),
        ('{{"@context": "context.json"}}', "bird", "save the ontology as RDF/XML or Turtle"),
        ("", "bird", "has no OWL, RDFS or SKOS concepts"),
        (None, "bird", "cannot read"),
    ],
)
def test_mistakes(tmp_path, text, concepts, cause):
    if text is not None:
        (tmp_path / "o.ttl").write_text(text.format(birds=SKOS.read_text(encoding="utf-8")), encoding="utf-8")
    with pytest.raises(FocusedError, match=cause):
        near(tmp_path / "o.ttl", concepts)


ANALYSER = Analyser()
FILLER = "A railway timetable lists later trains, stations, tracks, tickets, engines, signals, bridges and tunnels."


def page(words):
    return ANALYSER.terms("", f"{words} {FILLER}")


def net(**training_set):
    classifier = OntologyNet(Topic(ontology=str(SKOS), concepts="bird"), ANALYSER.segmenter)
    classifier.restore(classifier.fit(TrainingSet(**training_set)))
    return classifier


def test_without_examples_the_net_goes_by_the_ontology():
    scores = net().score([page(words) for words in ("bird", "sea eagle", "信天翁", "animal", "mineral", "sea")])
    assert scores[0] > scores[1] > scores[2] > 0.5 > scores[3] > scores[4] == scores[5] == 0


def test_the_net_learns_which_concepts_matter():
    taught = net(positives=[page("mammal"), page("mammal bird")], negatives=[page("seabird")], seen=[page("")])
    pages = [page("a mammal"), page("a seabird"), page("")]
    assert (net().score(pages) > 0.5).tolist() == [False, True, False]
    assert (taught.score(pages) > 0.5).tolist() == [True, False, False]


def test_the_net_explains_by_the_labels_on_the_page():
    text = "gooney feather"
    assert [word for word, _ in net().explain(Page.of_text("", "", text), page(text))] == ["gooney", "feather"]
