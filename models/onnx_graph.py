"""Building an ONNX graph one node at a time."""

import itertools
from collections.abc import Iterable
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

_SERIAL = itertools.count()  # one graph may be built on another, and their names must not meet


class GraphBuilder:
    def __init__(self, start: onnx.GraphProto | None = None) -> None:
        self._nodes = list(start.node) if start else []
        self._constants = list(start.initializer) if start else []

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        """Returns the name of its result."""
        name = f"{kind.lower()}_{next(_SERIAL)}"
        self._nodes.append(helper.make_node(kind, inputs, [name], name, **attributes))
        return name

    def constant(self, values: Any) -> str:
        name = f"constant_{next(_SERIAL)}"
        self._constants.append(numpy_helper.from_array(np.asarray(values), name))
        # Half precision keeps the file small; onnxruntime widens it once, on loading.
        return self.node("Cast", name, to=TensorProto.FLOAT) if values.dtype == np.float16 else name

    def name(self, result: str, name: str) -> None:
        self._nodes.append(helper.make_node("Identity", [result], [name]))

    def model(self, inputs: Iterable[onnx.ValueInfoProto], outputs: Iterable[onnx.ValueInfoProto]) -> onnx.ModelProto:
        """Leaves out whatever the outputs do not need."""
        outputs = list(outputs)
        needed, nodes = {output.name for output in outputs}, []
        for node in reversed(self._nodes):
            if node.output[0] in needed:
                needed.update(node.input)
                nodes.append(node)
        constants = [constant for constant in self._constants if constant.name in needed]
        graph = helper.make_graph(nodes[::-1], "blazepose", list(inputs), outputs, constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, ir_version=8, opset_imports=operators)
