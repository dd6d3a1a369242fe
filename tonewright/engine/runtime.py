"""ONNX Runtime: building a graph, int8 products within it, and running it."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # it is read on import

import onnxruntime

_MICROSOFT = {"MatMulIntegerToFloat", "FusedMatMul", "BiasGelu"}
_OPSETS = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
_ZERO = np.uint8(128)  # activations are unsigned, for which x86 has its fast kernels
_ROWS_AT_ONCE = 4096  # weight rows quantised at a time, to save memory


class Graph:
    """An ONNX graph builder. A string operand names a value; any other becomes a constant."""

    def __init__(self, levels: int) -> None:
        self._levels = levels  # quantisation levels of a weight, on each side of zero
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._inputs: list[Any] = []

    def input(self, name: str, rank: int, indices: bool = False) -> str:
        kind = TensorProto.INT64 if indices else TensorProto.FLOAT
        self._inputs.append(helper.make_tensor_value_info(name, kind, [None] * rank))
        return name

    def _named(self, operand: Any) -> str:
        if isinstance(operand, str):
            return operand
        array = operand.detach().numpy() if isinstance(operand, Tensor) else np.asarray(operand)
        self._constants.append(numpy_helper.from_array(array, f"c{len(self._constants)}"))
        return self._constants[-1].name

    def op(self, kind: str, *operands: Any, **settings: Any) -> str:
        name, domain = f"v{len(self._nodes)}", "com.microsoft" if kind in _MICROSOFT else None
        names = list(map(self._named, operands))
        self._nodes.append(helper.make_node(kind, names, [name], domain=domain, **settings))
        return name

    def rounded(self, rows: str) -> tuple[str, str]:
        """Quantise [N, D] activations to 8 bits, and return them with their [N, 1] scales.

        Each token has its own scale, so its result does not depend on the rest of the batch.
        """
        largest = self.op("ReduceMax", self.op("Abs", rows), axes=[1])
        scales = self.op("Max", largest, np.float32(1e-12))
        unit = self.op("Div", rows, scales)
        return self.op("QuantizeLinear", unit, np.float32(1 / 127), _ZERO), scales

    def product(self, rounded: tuple[str, str], weight: Tensor) -> str:
        """Multiply quantised rows by an [out, in] weight, quantised per output channel."""
        weight, (rows, row_scales) = weight.detach(), rounded
        scales = torch.maximum(weight.amax(1), -weight.amin(1)).clamp(min=1e-12) / self._levels
        parts = zip(weight.split(_ROWS_AT_ONCE), scales.split(_ROWS_AT_ONCE), strict=True)
        whole = torch.cat([(w / s[:, None]).round().to(torch.int8) for w, s in parts])
        product = self.op("MatMulIntegerToFloat", rows, whole.T, np.float32(1 / 127), scales, _ZERO)
        return self.op("Mul", product, row_scales)

    def serialised(self, *outputs: str) -> bytes:
        results = [helper.make_tensor_value_info(n, TensorProto.FLOAT, None) for n in outputs]
        graph = helper.make_graph(self._nodes, "bart", self._inputs, results, self._constants)
        return helper.make_model(graph, opset_imports=_OPSETS, ir_version=9).SerializeToString()


class Session:
    """A graph that is ready to run, on as many threads as torch has."""

    def __init__(self, graph: bytes | Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        options.enable_mem_pattern = False  # shapes change at every step
        options.log_severity_level = 3
        options.add_session_config_entry("session.force_spinning_stop", "1")
        onnxruntime.disable_telemetry_events()
        source = graph if isinstance(graph, bytes) else str(graph)
        self._session = onnxruntime.InferenceSession(source, options, ["CPUExecutionProvider"])

    def __call__(self, inputs: Mapping[str, np.ndarray]) -> list[np.ndarray]:
        return self._session.run(None, inputs)


@cache
def weight_levels() -> int:
    """The largest quantised weight: 127, or 63 on an x86 CPU without VNNI.

    There, the sum of two full-range 8-bit products overflows.
    """
    graph = Graph(127)
    product = graph.product(graph.rounded(graph.input("rows", 2)), torch.ones(16, 64))
    (sums,) = Session(graph.serialised(product))({"rows": np.ones((4, 64), np.float32)})
    return 127 if np.allclose(sums, 64, rtol=1e-3) else 63
