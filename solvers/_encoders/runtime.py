"""ONNX Runtime, as every encoder uses it."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from .._core import ShiftlensError


def onnx_session(model: bytes | Path) -> Any:
    """On one thread: several rows at once use the cores better than one row spread over them."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at the import, which would otherwise keep a device id
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # for Windows' own tracing, and if the caller imported it first
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4  # failures arrive as exceptions
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


def built_session(builder: str, weights: Path, title: str) -> Any:
    """Of the graph that a module of this package makes of ``weights``.

    In a process of its own: importing onnx holds the interpreter lock, and so the window, for a second.
    """
    command = [sys.executable, "-P", "-m", f"{__package__}.{builder}", weights]
    built = subprocess.run(command, capture_output=True, check=False)
    try:
        if built.returncode:
            raise RuntimeError(built.stderr.decode(errors="replace").strip().rpartition("\n")[2])
        return onnx_session(built.stdout)
    except Exception as error:
        raise ShiftlensError(
            f"{title} cannot be built from the weights in {weights} ({first_line(error)})."
        ) from error


def first_line(error: Exception) -> str:
    """ONNX Runtime's message without its codes."""
    return (str(error).rpartition(" : ")[2].splitlines() or [type(error).__name__])[0].rstrip(". ")
