from focused.classifiers.training import train
from focused.pages.analyser import Analyser
from tests.harness import BIRDS, TRAINS
from tests.strategies.test_published import RECIPES, Pages, order


def test_hard_focus_goes_by_the_likeliest_class_of_a_taxonomy(tmp_path):
    classes = {
        "animals/birds": BIRDS,
        "animals/fish": "The trout has gills and fins.",
        "trains": TRAINS,
        "food": RECIPES,
    }
    labelled = [(Analyser().terms("", f"{text} page{n}"), name) for name, text in classes.items() for n in range(6)]
    train(*zip(*labelled, strict=True))[0].save(tmp_path / "m.npz")
    pages = Pages().add("start", RECIPES, "bird", "train").add("bird", BIRDS, "kept").add("train", TRAINS, "pruned")
    # No page passes this threshold, so only its class can have it expanded.
    topic = {"classifier": "trained", "model": str(tmp_path / "m.npz"), "model_classes": "animals", "threshold": 1}
    assert sorted(order(pages, "distiller", ["start"], {"focus": "hard"}, **topic)) == [
        "bird",
        "kept",
        "start",
        "train",
    ]
