"""ONNX Runtime, as every encoder uses it."""

from pathlib import Path
from typing import Any


def onnx_session(model: bytes | Path) -> Any:
    """On one thread: several rows at once use the cores better than one row spread over them."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4  # failures arrive as exceptions
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


def first_line(error: Exception) -> str:
    """ONNX Runtime's message without its codes."""
    return (str(error).rpartition(" : ")[2].splitlines() or [type(error).__name__])[0].rstrip(". ")
