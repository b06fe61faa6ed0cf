"""The parts of the install that few users need."""

from importlib.util import find_spec

from focused.records.errors import FocusedError
from focused.records.reason import Message

_MODULES = {
    "browser": ("playwright", "scrapy_playwright"),
    "mcp": ("mcp",),
    "ontology": ("rdflib",),
    "parquet": ("pyarrow",),
    "plot": ("matplotlib",),
    "postgres": ("psycopg",),
    "semantic": ("huggingface_hub", "onnxruntime", "tokenizers"),
}


def require_extra(name: str, what: str) -> None:
    if not all(map(find_spec, _MODULES[name])):
        raise FocusedError(Message('{} needs the {} extra: pip install ".[{}]"', what, name, name))
