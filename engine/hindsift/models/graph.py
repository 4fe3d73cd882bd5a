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
# x86 processors without VNNI add two byte products in 16 bits: 2 * 255 * 64 just fits.
_HIGHEST_WEIGHT = 64


class Graph:
    """Values are known by name. The states of a batch are a matrix with a row for each token."""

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

    def normalize(self, layer: str, value: str) -> str:
        scale, shift = self.weight(f"{layer}.weight"), self.weight(f"{layer}.bias")
        return self.apply("LayerNormalization", value, scale, shift, epsilon=self.epsilon)

    def exact_linear(self, layer: str, value: str) -> str:
        return self.apply("Gemm", value, self.weight(f"{layer}.weight"), self.weight(f"{layer}.bias"), transB=1)

    def linear(self, layer: str, value: str) -> str:
        """Each token is rounded to bytes on its own scale, so no result depends on the other texts of its batch."""
        levels, scales = quantize(self.weight(f"{layer}.weight"), _HIGHEST_WEIGHT)
        highest = self.apply("ReduceMax", value, [1])
        peaks = self.apply("Max", highest, self.apply("Neg", self.apply("ReduceMin", value, [1])))
        step, zero = np.array(1 / 127, np.float32), np.array(128, np.uint8)
        rounded = self.apply("QuantizeLinear", self.apply("Div", value, peaks), step, zero)
        product = self.apply(
            "MatMulIntegerToFloat", rounded, levels.T.copy(), step, scales.ravel(), zero, domain=_RUNTIME
        )
        return self.apply("Add", self.apply("Mul", product, peaks), self.weight(f"{layer}.bias"))

    def linear_by_block(self, layer: str, value: str) -> str:
        """Slower and closer: a scale for each block of a token's values."""
        matrix = self.weight(f"{layer}.weight")
        outputs, inputs = matrix.shape
        levels, scales = quantize(matrix.reshape(outputs, -1, _BLOCK))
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

    def model(self, inputs: dict[str, list[str | int]], output: str, width: int) -> ModelProto:
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in inputs.items()],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, ["texts", width])],
            self._constants,
        )
        operators = [helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=9)


def quantize(values: Floats, highest: int = 127) -> tuple[NDArray[np.int8], Floats]:
    """Signed bytes, and the scale of each run along the last axis."""
    peaks = np.maximum(values.max(axis=-1, keepdims=True), -values.min(axis=-1, keepdims=True))
    scales = (np.maximum(peaks, 1e-12) / highest).astype(np.float32)
    scaled = values / scales
    return np.rint(scaled, out=scaled).astype(np.int8), scales
