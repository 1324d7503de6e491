"""Writing a transformer's published weights as an ONNX graph."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

CONTRIB = "com.microsoft"  # ONNX Runtime's fused operators
_LEVELS = 63  # 7 bits: with 8, sums of products overflow on processors that have AVX2 but not VNNI

Weights = Mapping[str, np.ndarray]


class Graph:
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

    def norm(self, x: str, name: str, epsilon: float = 1e-6) -> str:
        return self.add("LayerNormalization", x, *self.pair(name), epsilon=epsilon)

    def linear(self, x: str, name: str, layer_scale: str = "") -> str:
        weight, bias = self.pair(name)
        gain = self.weights[layer_scale] if layer_scale else np.float32(1)
        matrix, bias = weight.T * gain, bias * gain
        if not self.quantised:
            return self.add("Add", self.add("MatMul", x, matrix), bias)
        step = np.maximum(np.abs(matrix).max(0), 1e-30) / _LEVELS
        whole = np.rint(matrix / step).astype(np.int8)
        return self.add("DynamicQuantizeMatMul", x, whole, step, "", bias, domain=CONTRIB)

    def serialised(
        self, entry: str, shape: list[int | str], result: str, result_shape: list[int | str]
    ) -> bytes:
        given = helper.make_tensor_value_info(entry, TensorProto.FLOAT, shape)
        made = helper.make_tensor_value_info(result, TensorProto.FLOAT, result_shape)
        body = helper.make_graph(self.nodes, "network", [given], [made], self.constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(CONTRIB, 1)]
        return helper.make_model(body, opset_imports=operators, ir_version=8).SerializeToString()
