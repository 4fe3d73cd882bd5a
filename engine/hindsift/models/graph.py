"""A small writer of ONNX graphs, with the int8 layers that transformer encoders are made of."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

Floats = NDArray[np.float32]
Operand = str | NDArray[Any] | list[int]

_RUNTIME = "com.microsoft"
_BLOCK = 128


class Graph:
    """Values are known by name. One sequence goes through at a time, so there is no batch axis and no padding."""

    def __init__(self, weight: Callable[[str], Floats], epsilon: float) -> None:
        self.weight = weight
        self.epsilon = epsilon
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def apply(self, operator: str, *operands: Operand, **attributes: Any) -> str:
        inputs = [operand if isinstance(operand, str) else self.constant(operand) for operand in operands]
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def constant(self, value: NDArray[Any] | list[int]) -> str:
        name = f"constant_{len(self._constants)}"
        array = np.array(value, np.int64) if isinstance(value, list) else value
        self._constants.append(numpy_helper.from_array(array, name))
        return name

    def lookup(self, table: str, rows: str) -> str:
        levels, scales = _quantize(self.weight(f"{table}.weight"))
        found = self.apply("Cast", self.apply("Gather", levels, rows), to=TensorProto.FLOAT)
        return self.apply("Mul", found, self.apply("Gather", scales, rows))

    def normalize(self, layer: str, value: str) -> str:
        scale, shift = self.weight(f"{layer}.weight"), self.weight(f"{layer}.bias")
        return self.apply("LayerNormalization", value, scale, shift, epsilon=self.epsilon)

    def exact_linear(self, layer: str, value: str) -> str:
        return self.apply("Gemm", value, self.weight(f"{layer}.weight"), self.weight(f"{layer}.bias"), transB=1)

    def linear(self, layer: str, value: str) -> str:
        """Each token is rounded to bytes on its own scale, so an outlier in one does not blur the others."""
        levels, scales = _quantize(self.weight(f"{layer}.weight"))
        peaks = self.apply("ReduceMax", self.apply("Abs", value), [1])
        even = self.apply("Div", value, peaks)
        product = self.apply("DynamicQuantizeMatMul", even, levels.T.copy(), scales.ravel(), domain=_RUNTIME)
        return self.apply("Add", self.apply("Mul", product, peaks), self.weight(f"{layer}.bias"))

    def linear_by_block(self, layer: str, value: str) -> str:
        """Slower and closer: a scale for each block of a token's values."""
        matrix = self.weight(f"{layer}.weight")
        outputs, inputs = matrix.shape
        levels, scales = _quantize(matrix.reshape(outputs, -1, _BLOCK))
        return self.apply(
            "MatMulNBits",
            value,
            levels.view(np.uint8) ^ np.uint8(128),
            scales[..., 0],
            "",
            "",
            self.weight(f"{layer}.bias"),
            domain=_RUNTIME,
            K=inputs,
            N=outputs,
            bits=8,
            block_size=_BLOCK,
            accuracy_level=4,
        )

    def model(self, inputs: list[str], output: str, width: int) -> ModelProto:
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [helper.make_tensor_value_info(name, TensorProto.INT64, ["tokens"]) for name in inputs],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, [1, width])],
            self._constants,
        )
        operators = [helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=9)


def _quantize(values: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Signed bytes, and the scale of each run along the last axis."""
    peaks = np.maximum(values.max(axis=-1, keepdims=True), -values.min(axis=-1, keepdims=True))
    scales = (np.maximum(peaks, 1e-12) / 127).astype(np.float32)
    scaled = values / scales
    return np.rint(scaled, out=scaled).astype(np.int8), scales
