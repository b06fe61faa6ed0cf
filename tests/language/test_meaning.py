"""The model is a tiny BERT made here, in which words of one subject start from one vector."""

import json

import numpy as np
import pytest

from focused.crawl.setup.definitions import analyser_for
from focused.language.meaning import ENGLISH_MODEL, MULTILINGUAL_MODEL, load_encoder
from focused.pages.analyser import Analyser
from focused.records.errors import FocusedError
from focused.records.terms import Terms
from focused.store import Store
from focused.topics.topic import Topic
from tests.harness import Offline, html

SUBJECTS = [["[UNK]"], ["bird", "albatross", "heron"], ["train", "tram", "wagon"]]
SIZE = 8
SITE = "http://site.test/"


def tensors():
    chance = np.random.default_rng(0)
    starts = np.eye(SIZE)[::2] - np.eye(SIZE)[1::2]
    found = {
        "embeddings.word_embeddings.weight": np.repeat(starts[:3], [len(words) for words in SUBJECTS], axis=0),
        "embeddings.position_embeddings.weight": np.zeros((64, SIZE)),
        "embeddings.token_type_embeddings.weight": np.zeros((2, SIZE)),
    }
    layer = "encoder.layer.0"
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        found |= {f"{name}.LayerNorm.weight": np.ones(SIZE), f"{name}.LayerNorm.bias": np.zeros(SIZE)}
    attention = [f"attention.{name}" for name in ("self.query", "self.key", "self.value", "output.dense")]
    for name in (*attention, "intermediate.dense", "output.dense"):
        found[f"{layer}.{name}.weight"] = chance.normal(0, 0.01, (SIZE, SIZE))
        found[f"{layer}.{name}.bias"] = np.zeros(SIZE)
    return found


@pytest.fixture
def model(tmp_path):
    folder, header, data = tmp_path / "model", {}, b""
    folder.mkdir()
    for name, values in tensors().items():
        start, data = len(data), data + values.astype("<f4").tobytes()
        header[name] = {"dtype": "F32", "shape": values.shape, "data_offsets": [start, len(data)]}
    head = json.dumps(header).encode()
    (folder / "model.safetensors").write_bytes(len(head).to_bytes(8, "little") + head + data)
    config = {"model_type": "bert", "num_hidden_layers": 1, "num_attention_heads": 2, "layer_norm_eps": 1e-12}
    (folder / "config.json").write_text(json.dumps(config))
    vocabulary = {word: number for number, word in enumerate(word for words in SUBJECTS for word in words)}
    words = {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"}
    tokenizer = {"version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "Whitespace"}, "model": words}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return str(folder)


def test_a_text_means_the_same_in_any_batch(model):
    encoder = load_encoder(model)
    bird, heron, tram, _, _ = encoder(["bird", "heron albatross", "tram", "", "wagon " * 500])
    assert bird @ heron > 0.99 and abs(bird @ tram) < 0.1
    assert np.allclose(encoder(["albatross"])[0], bird, atol=1e-5)
    assert encoder([]).shape == (0, SIZE)


def test_a_meaning_is_stored_with_the_words(model):
    terms = Analyser(model=model).terms("heron", "albatross heron")
    read = Terms.from_bytes(terms.to_bytes())
    assert np.array_equal(read.counts, terms.counts) and np.allclose(read.meaning, terms.meaning, atol=1e-3)


def test_pages_and_links_without_a_keyword_are_found_by_meaning(model):
    words = ["tram", "wagon", "albatross", "train", "heron"]
    pages = {SITE + word: html(word, f"{word} " * 30) for word in words}
    pages[SITE] = html("index", "", *((SITE + word, word) for word in words))
    store = Store.in_memory()
    urls = Offline(pages, store, keywords="bird", seeds=SITE, semantic_model=model).run()
    assert set(urls[1:3]) == {SITE + "albatross", SITE + "heron"}
    with store.read() as db:
        assert {page.url for page in db.pages.get_many(db.verdicts.best(["bird"])).values()} == set(urls[1:3])


def test_the_default_model_follows_the_languages_of_the_topics():
    def chosen(*topics):
        return analyser_for([Topic(**fields) for fields in topics], []).model

    english, chinese = {"keywords": "bird", "semantic": True}, {"keywords": "候鸟", "semantic": True}
    assert chosen({"keywords": "bird"}) is None
    assert chosen({"keywords": "bird", "semantic": False, "semantic_model": "a/b"}) is None
    assert (chosen(english), chosen(english, chinese)) == (ENGLISH_MODEL, MULTILINGUAL_MODEL)
    with pytest.raises(FocusedError, match="share one semantic_model"):
        chosen(english | {"semantic_model": "a/b"}, chinese | {"semantic_model": "c/d"})


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(FocusedError, match=r"it has none of .*model\.onnx"):
        load_encoder(str(tmp_path))
    with pytest.raises(FocusedError, match="no such folder"):
        load_encoder(str(tmp_path / "absent"))
