"""DINOv2's network as an ONNX graph, built from its published weights, which come with no such graph.

As a script, it reads the safetensors file that it is given, and writes the graph to standard output.
"""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

SIDE = 224
_HEAD_WIDTH = 64
_LEVELS = 63  # 7 bits: with 8, sums of products overflow on processors that have AVX2 but not VNNI
_CONTRIB = "com.microsoft"  # ONNX Runtime's fused operators

Weights = Mapping[str, np.ndarray]


class _Graph:
    def __init__(self, weights: Weights, quantised: bool) -> None:
        self.weights, self.quantised = weights, quantised
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, values: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(values, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def pair(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def norm(self, x: str, name: str) -> str:
        return self.add("LayerNormalization", x, *self.pair(name), epsilon=1e-6)

    def linear(self, x: str, name: str, layer_scale: str = "") -> str:
        weight, bias = self.pair(name)
        gain = self.weights[layer_scale] if layer_scale else np.float32(1)
        matrix, bias = weight.T * gain, bias * gain
        if not self.quantised:
            return self.add("Add", self.add("MatMul", x, matrix), bias)
        step = np.maximum(np.abs(matrix).max(0), 1e-30) / _LEVELS
        whole = np.rint(matrix / step).astype(np.int8)
        return self.add("DynamicQuantizeMatMul", x, whole, step, "", bias, domain=_CONTRIB)

    def class_token(self, x: str) -> str:
        return self.add("Gather", x, np.array([0]), axis=1)

    def block(self, x: str, name: str, heads: int, is_last: bool) -> str:
        normed = self.norm(x, f"{name}.norm1")
        keys, values = (self.linear(normed, f"{name}.attention.attention.{of}") for of in ("key", "value"))
        if is_last:  # no other token is read afterwards
            x, normed = self.class_token(x), self.class_token(normed)
        queries = self.linear(normed, f"{name}.attention.attention.query")
        mixed = self.add("MultiHeadAttention", queries, keys, values, num_heads=heads, domain=_CONTRIB)
        change = self.linear(mixed, f"{name}.attention.output.dense", f"{name}.layer_scale1.lambda1")
        x = self.add("Add", x, change)
        hidden = self.add(
            "Gelu", self.linear(self.norm(x, f"{name}.norm2"), f"{name}.mlp.fc1"), domain=_CONTRIB
        )
        return self.add("Add", x, self.linear(hidden, f"{name}.mlp.fc2", f"{name}.layer_scale2.lambda1"))


def build_graph(weights: Weights, *, quantised: bool = True) -> bytes:
    """From normalised pixels, 1 x 3 x 224 x 224, to the class token after the last norm."""
    depth = sum(name.endswith(".norm1.weight") for name in weights)
    layers = [f"encoder.layer.{layer}" for layer in range(depth)]
    graph = _Graph(_evened(weights, layers) if quantised else weights, quantised)
    kernel, bias = graph.pair("embeddings.patch_embeddings.projection")
    width, patch = len(kernel), kernel.shape[-1]
    positions = weights["embeddings.position_embeddings"][0]
    x = graph.add("Conv", "pixels", kernel, bias, strides=[patch, patch])
    x = graph.add("Transpose", graph.add("Reshape", x, np.array([1, width, -1])), perm=[0, 2, 1])
    x = graph.add("Add", x, _resampled(positions[1:], SIDE // patch))
    x = graph.add("Concat", weights["embeddings.cls_token"] + positions[0], x, axis=1)
    for layer in layers:
        x = graph.block(x, layer, width // _HEAD_WIDTH, layer == layers[-1])
    x = graph.add("Flatten", graph.norm(x, "layernorm"))
    pixels = helper.make_tensor_value_info("pixels", TensorProto.FLOAT, [1, 3, SIDE, SIDE])
    vector = helper.make_tensor_value_info(x, TensorProto.FLOAT, [1, width])
    body = helper.make_graph(graph.nodes, "dinov2", [pixels], [vector], graph.constants)
    operators = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
    return helper.make_model(body, opset_imports=operators, ir_version=8).SerializeToString()


def _evened(weights: Weights, layers: list[str]) -> Weights:
    """The same function, with each norm's bias and the root of its gain moved into the weights after it.

    All activations share one step when rounded, so a channel with a large gain would drown the others.
    """
    evened = dict(weights)
    attention = [f"attention.attention.{part}" for part in ("query", "key", "value")]
    for layer in layers:
        for norm, readers in (("norm1", attention), ("norm2", ["mlp.fc1"])):
            gain, bias = weights[f"{layer}.{norm}.weight"], weights[f"{layer}.{norm}.bias"]
            moved = np.sqrt(np.maximum(np.abs(gain), 1e-6))
            evened[f"{layer}.{norm}.weight"], evened[f"{layer}.{norm}.bias"] = gain / moved, 0 * bias
            for reader in readers:
                matrix = weights[f"{layer}.{reader}.weight"]
                evened[f"{layer}.{reader}.weight"] = matrix * moved
                evened[f"{layer}.{reader}.bias"] = weights[f"{layer}.{reader}.bias"] + matrix @ bias
    return evened


def _resampled(positions: np.ndarray, side: int) -> np.ndarray:
    """A square grid of position vectors on ``side`` x ``side`` patches. OpenCV's cubic is PyTorch's."""
    import cv2

    trained = round(len(positions) ** 0.5)
    planes = positions.T.reshape(-1, trained, trained)
    return np.stack([cv2.resize(p, (side, side), interpolation=cv2.INTER_CUBIC).ravel() for p in planes], 1)


if __name__ == "__main__":
    tensors = {name: values.astype("float32", copy=False) for name, values in load_file(sys.argv[1]).items()}
    sys.stdout.buffer.write(build_graph(tensors))
