"""BERT's layers as an ONNX graph, for a sentence model that is published without one.

As a script, it reads the safetensors file that it is given, and writes the graph to standard output.
"""

import sys

from safetensors import safe_open

from .graphs import CONTRIB, Graph, Weights

_HEAD_WIDTH = 32
_EPSILON = 1e-12


def build_graph(weights: Weights, *, quantised: bool = True) -> bytes:
    """From the summed embeddings of a text's tokens, 1 x tokens x width, to the last layer's."""
    graph, width = Graph(weights, quantised), len(weights["embeddings.LayerNorm.bias"])

    def residual(x: str, change: str, name: str) -> str:
        return graph.norm(
            graph.add("Add", x, graph.linear(change, f"{name}.dense")), f"{name}.LayerNorm", _EPSILON
        )

    x = graph.norm("tokens", "embeddings.LayerNorm", _EPSILON)
    for number in range(sum(name.endswith("intermediate.dense.bias") for name in weights)):
        layer = f"encoder.layer.{number}"
        parts = [graph.linear(x, f"{layer}.attention.self.{of}") for of in ("query", "key", "value")]
        mixed = graph.add("MultiHeadAttention", *parts, num_heads=width // _HEAD_WIDTH, domain=CONTRIB)
        x = residual(x, mixed, f"{layer}.attention.output")
        hidden = graph.add("Gelu", graph.linear(x, f"{layer}.intermediate.dense"), domain=CONTRIB)
        x = residual(x, hidden, f"{layer}.output")
    return graph.serialised("tokens", [1, "count", width], x, [1, "count", width])


if __name__ == "__main__":
    with safe_open(sys.argv[1], "numpy") as file:
        names = [name for name in file.keys() if "word_embeddings" not in name]  # noqa: SIM118
        sys.stdout.buffer.write(
            build_graph({name: file.get_tensor(name).astype("float32") for name in names})
        )
