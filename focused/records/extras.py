"""The parts of the install that few users need."""

from importlib.util import find_spec

from focused.records.errors import FocusedError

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
        raise FocusedError(f'{what} needs the {name} extra: pip install ".[{name}]"')
