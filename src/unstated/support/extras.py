"""Optional dependencies."""

from importlib.util import find_spec

from unstated.errors import MissingExtraError

_MODULES = {
    "accurate": ["huggingface_hub", "onnx", "safetensors"],
    "cuda": ["onnx"],
    "dask": ["distributed", "pyarrow"],
    "hub": ["huggingface_hub"],
    "papers": ["torch", "transformers", "rjieba", "matplotlib", "sklearn"],
    "parquet": ["pyarrow"],
    "serve": ["fastapi", "uvicorn"],
    "spacy": ["spacy"],
    "train": ["torch", "transformers", "onnx", "onnxscript", "rjieba"],
}


def require(extra: str) -> None:
    if not all(map(find_spec, _MODULES[extra])):
        raise MissingExtraError(extra)
