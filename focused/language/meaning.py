"""Texts as points in the space of a sentence-embedding model."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from focused.records.errors import FocusedError
from focused.records.extras import require_extra
from focused.records.terms import Ints, Meanings

# The English model is a twentieth of the size and several times as fast, and knows its one language better.
ENGLISH_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENS, _BATCH, _CACHED_TEXTS = 64, 64, 50_000

# From rows of token ids, all of one length, to a vector for each token.
Network = Callable[[Ints], NDArray[np.float32]]


class Encoder:
    def __init__(self, model: str) -> None:
        from tokenizers import Tokenizer, Truncation

        weights = _weights_of(model)
        tokenizer = Tokenizer.from_file(str(_file(model, "tokenizer.json"))).compile()
        self._encode = partial(tokenizer.encode, padding=None, truncation=Truncation(_TOKENS))
        self._network = _onnx_network(_file(model, weights))
        self._known: dict[str, Meanings] = {}
        self._lock = Lock()  # pages are analysed on one thread, and links scored on another
        self.size = len(self._embed([""])[0])

    def __call__(self, texts: Sequence[str]) -> Meanings:
        """A unit vector for each text."""
        with self._lock:
            found = {text: self._known[text] for text in texts if text in self._known}
        new = [text for text in dict.fromkeys(texts) if text not in found]
        found |= zip(new, self._embed(new), strict=True)
        with self._lock:
            if len(self._known) > _CACHED_TEXTS:
                self._known.clear()
            self._known |= found
        return np.array([found[text] for text in texts], np.float32).reshape(len(texts), self.size)

    def _embed(self, texts: list[str]) -> list[Meanings]:
        """Texts of one length go together, so no time is spent on padding."""
        tokens = [self._encode(text).ids or [0] for text in texts]
        lengths = np.array([len(ids) for ids in tokens])
        found: dict[int, Meanings] = {}
        for length in set(lengths.tolist()):
            alike = np.flatnonzero(lengths == length).tolist()
            for start in range(0, len(alike), _BATCH):
                batch = alike[start : start + _BATCH]
                means = self._network(np.array([tokens[at] for at in batch], np.int64)).mean(axis=1)
                found.update(zip(batch, means / np.linalg.norm(means, axis=1, keepdims=True).clip(1e-9), strict=True))
        return [found[at] for at in range(len(texts))]


@cache
def load_encoder(model: str) -> Encoder:
    """`model` is a folder, or a name on the Hugging Face hub."""
    require_extra("semantic", "--semantic")
    try:
        return Encoder(model)
    except Exception as error:  # the hub, the tokenizer and the runtime have no narrower class in common
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise FocusedError(f"cannot load the embedding model {model}: {cause}") from error


def _weights_of(model: str) -> str:
    from huggingface_hub import list_repo_files

    if found := [name for name in _WEIGHTS if _at_hand(model, name)]:
        return found[0]
    on_hub = [] if Path(model).is_dir() else list_repo_files(model)
    if found := [name for name in _WEIGHTS if name in on_hub]:
        return found[0]
    raise ValueError(f"it has none of {', '.join(_WEIGHTS)}; convert it with `optimum-cli export onnx`")


def _at_hand(model: str, name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    if Path(model).is_dir():
        return Path(model, name) if Path(model, name).is_file() else None
    if Path(model).is_absolute() or model.startswith("."):
        raise ValueError("there is no such folder")
    cached = try_to_load_from_cache(model, name)
    return Path(cached) if isinstance(cached, str) else None


def _file(model: str, name: str) -> Path:
    """The hub is asked only for what is not on disk, so a crawl keeps its model and works offline."""
    from huggingface_hub import hf_hub_download

    if found := _at_hand(model, name):
        return found
    if Path(model).is_dir():
        raise ValueError(f"it has no {name}")
    return Path(hf_hub_download(model, name))


def _onnx_network(file: Path) -> Network:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # texts are short, and idle threads would spin
    session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
    wanted = [each.name for each in session.get_inputs()]

    def run(ids: Ints) -> NDArray[np.float32]:
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return np.asarray(session.run(None, {name: inputs[name] for name in wanted})[0])

    return run
