"""Runs a BERT model that comes without an ONNX file. PyTorch would be a gigabyte for these few products."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from focused.records.terms import Ints

Tensor = NDArray[np.float32]
_TYPES = {"F32": "<f4", "F16": "<f2"}


class Bert:
    def __init__(self, weights: Path, config: Path) -> None:
        self._config = json.loads(config.read_text(encoding="utf-8"))
        if self._config.get("model_type") != "bert":
            raise ValueError("it is not a BERT model, so it needs an ONNX file")
        self._weights = _map_safetensors(weights)

    def __call__(self, ids: Ints) -> Tensor:
        texts, length = ids.shape
        word, place, part = (
            self._weights[f"embeddings.{n}_embeddings.weight"] for n in ("word", "position", "token_type")
        )
        state = (word[ids] + place[:length] + part[0]).astype(np.float32).reshape(texts * length, -1)
        state = self._normalise(state, "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._linear(self._attend(state, texts, layer), f"{layer}.attention.output.dense")
            state = self._normalise(state + attended, f"{layer}.attention.output")
            inner = _gelu(self._linear(state, f"{layer}.intermediate.dense"))
            state = self._normalise(state + self._linear(inner, f"{layer}.output.dense"), f"{layer}.output")
        return state.reshape(texts, length, -1)

    def _attend(self, state: Tensor, texts: int, layer: str) -> Tensor:
        by_head = (texts, len(state) // texts, self._config["num_attention_heads"], -1)
        query, key, value = (
            self._linear(state, f"{layer}.attention.self.{name}").reshape(by_head).swapaxes(1, 2)
            for name in ("query", "key", "value")
        )
        match = query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5
        shares = np.exp(match - match.max(axis=-1, keepdims=True))
        return np.asarray((shares / shares.sum(axis=-1, keepdims=True) @ value).swapaxes(1, 2).reshape(state.shape))

    def _linear(self, state: Tensor, name: str) -> Tensor:
        return np.asarray(state @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"])

    def _normalise(self, state: Tensor, name: str) -> Tensor:
        spread = np.sqrt(state.var(axis=1, keepdims=True) + self._config["layer_norm_eps"])
        state = (state - state.mean(axis=1, keepdims=True)) / spread
        return np.asarray(state * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"])


def _gelu(x: Tensor) -> Tensor:
    return np.asarray(0.5 * x * (1 + np.tanh(0.7978846 * x * (1 + 0.044715 * x * x))))


def _map_safetensors(file: Path) -> dict[str, Tensor]:
    """Mapped, not read: most of the file is the vectors of words that a crawl never meets."""
    data = np.asarray(np.memmap(file, np.uint8, "r"))
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    tensors = {}
    for name, entry in json.loads(data[8:start].tobytes()).items():
        if entry.get("dtype") in _TYPES:
            values = data[start:][slice(*entry["data_offsets"])].view(_TYPES[entry["dtype"]])
            tensors[name.removeprefix("bert.")] = values.reshape(entry["shape"])
    return tensors
