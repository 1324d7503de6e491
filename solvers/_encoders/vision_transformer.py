"""DINOv2's network as an ONNX graph, built from its published weights, which come with no such graph.

As a script, it reads the safetensors file that it is given, and writes the graph to standard output.
"""

import sys

import numpy as np
from safetensors.numpy import load_file

from .graphs import CONTRIB, Graph, Weights

SIDE = 224
_HEAD_WIDTH = 64


class _Graph(Graph):
    def class_token(self, x: str) -> str:
        return self.add("Gather", x, np.array([0]), axis=1)

    def block(self, x: str, name: str, heads: int, is_last: bool) -> str:
        normed = self.norm(x, f"{name}.norm1")
        keys, values = (self.linear(normed, f"{name}.attention.attention.{of}") for of in ("key", "value"))
        if is_last:  # no other token is read afterwards
            x, normed = self.class_token(x), self.class_token(normed)
        queries = self.linear(normed, f"{name}.attention.attention.query")
        mixed = self.add("MultiHeadAttention", queries, keys, values, num_heads=heads, domain=CONTRIB)
        change = self.linear(mixed, f"{name}.attention.output.dense", f"{name}.layer_scale1.lambda1")
        x = self.add("Add", x, change)
        hidden = self.add(
            "Gelu", self.linear(self.norm(x, f"{name}.norm2"), f"{name}.mlp.fc1"), domain=CONTRIB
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
    return graph.serialised("pixels", [1, 3, SIDE, SIDE], x, [1, width])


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
    """A square grid of position vectors on ``side`` x ``side`` patches, by PyTorch's bicubic rule."""
    trained = round(len(positions) ** 0.5)
    centres = (np.arange(side) + 0.5) * trained / side - 0.5
    taps = np.floor(centres).astype(int)[:, None] + np.arange(-1, 3)
    d = np.abs(taps - centres[:, None])
    shares = np.where(d <= 1, (1.25 * d - 2.25) * d**2 + 1, -0.75 * (((d - 5) * d + 8) * d - 4))  # Keys 1981
    mixing = np.zeros((side, trained))
    np.add.at(mixing, (np.arange(side)[:, None], taps.clip(0, trained - 1)), shares)
    grid = np.einsum("ai,ijc,bj->abc", mixing, positions.reshape(trained, trained, -1), mixing, optimize=True)
    return grid.reshape(side * side, -1).astype(np.float32)


if __name__ == "__main__":
    tensors = {name: values.astype("float32", copy=False) for name, values in load_file(sys.argv[1]).items()}
    sys.stdout.buffer.write(build_graph(tensors))
