"""Puts MediaPipe's refinement of the landmarks into the network, so that heat is computed only where it is read.

Each landmark moves to the centre of the heat in the 7x7 cells around it, if that heat is confident. The heat map is a
1x1 convolution of coarse features, enlarged, plus fine ones. That is all linear, so the two can be convolved apart:
the coarse ones before they are enlarged, and the fine ones in those cells alone.
"""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnx_graph import GraphBuilder

POINTS = 35  # the 33 landmarks, and two that frame the next crop
CROP_SIDE, HEAT_SIDE = 256, 64
WINDOW = np.array([(column, row) for row in range(-3, 4) for column in range(-3, 4)], np.float32)
CONFIDENT = 0.5


def refine(model: onnx.ModelProto) -> onnx.ModelProto:
    """Replaces `heat` with `places`, x and y as fractions of the crop, and `peaks`, the most heat near each."""
    return _Refiner(model).model()


class _Refiner:
    def __init__(self, model: onnx.ModelProto) -> None:
        self._source, self._graph = model.graph, GraphBuilder(model.graph)
        self._node = self._graph.node
        self._makers = {node.output[0]: node for node in model.graph.node}

    def model(self) -> onnx.ModelProto:
        node, number = self._node, self._number
        points = self._part(self._shaped("points", -1, 1, 5), (0, POINTS), (0, 1), (0, 2))
        rough = node("Mul", points, number(HEAT_SIDE / CROP_SIDE))
        whole = node("Cast", node("Cast", rough, to=TensorProto.INT32), to=TensorProto.FLOAT)
        around = node("Add", whole, number(WINDOW))  # point, cell, x and y
        cells = node("Clip", around, number(0), number(HEAT_SIDE - 1))
        inside = node("ReduceMin", node("Cast", node("Equal", around, cells), to=TensorProto.FLOAT), axes=[2])
        heat = node("Mul", node("Sigmoid", self._logits(cells)), inside)
        peaks = node("ReduceMax", heat, axes=[1])
        centres = node("Div", *(node("ReduceMean", each, axes=[1]) for each in (node("Mul", heat, cells), heat)))
        middle = len(WINDOW) // 2
        sureness = node("Mul", peaks, self._part(inside, (0, POINTS), (middle, middle + 1)))
        places = node("Where", node("Less", sureness, number(CONFIDENT)), rough, centres)

        outputs = [output for output in self._source.output if output.name != "heat"]
        results = {"places": (node("Div", places, number(HEAT_SIDE)), [POINTS, 2]), "peaks": (peaks, [POINTS])}
        for name, (result, shape) in results.items():
            self._graph.name(self._shaped(result, *shape), name)
            outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, shape))
        return self._graph.model(self._source.input, outputs)

    def _logits(self, cells: str) -> str:
        node, number = self._node, self._number
        total, weights, bias = self._inputs_of("heat", "Conv")
        weights, bias = self._values(weights)[:POINTS], self._values(bias)[:POINTS]
        enlarged, fine = self._inputs_of(total, "Add")

        coarse = node("Conv", self._inputs_of(enlarged, "Resize")[0], number(weights), number(bias))
        grid = node("Sub", node("Div", cells, number(HEAT_SIDE / 2)), number(1 - 1 / HEAT_SIDE))  # from -1 to 1
        maps = self._shaped(coarse, POINTS, 1, HEAT_SIDE // 2, HEAT_SIDE // 2)
        from_coarse = node("GridSample", maps, self._shaped(grid, POINTS, 1, -1, 2), padding_mode="border")

        widened, steps = self._inputs_of(fine, "Conv")
        stored, *scaling = self._inputs_of(widened, "DequantizeLinear")
        rows = self._shaped(node("Transpose", stored, perm=[0, 2, 3, 1]), HEAT_SIDE**2, -1)
        read = node("Cast", node("MatMul", cells, number([[1], [HEAT_SIDE]])), to=TensorProto.INT32)
        features = node("DequantizeLinear", node("Gather", rows, self._shaped(read, POINTS, -1)), *scaling)
        from_fine = node("MatMul", features, number(weights[..., 0] * self._values(steps).reshape(-1, 1)))
        return node("Add", self._shaped(from_coarse, POINTS, -1, 1), from_fine)

    def _inputs_of(self, name: str, kind: str) -> list[str]:
        while (maker := self._makers[name]).op_type == "Identity":
            (name,) = maker.input
        assert maker.op_type == kind, f"{name} is not made by a {kind}"
        return list(maker.input)

    def _values(self, name: str) -> np.ndarray:
        name = self._makers[name].input[0] if name in self._makers else name  # half precision comes through a Cast
        return next(numpy_helper.to_array(each) for each in self._source.initializer if each.name == name)

    def _number(self, values: object) -> str:
        return self._graph.constant(np.asarray(values, np.float32))

    def _shaped(self, name: str, *shape: int) -> str:
        return self._node("Reshape", name, self._graph.constant(np.array(shape, np.int64)))

    def _part(self, name: str, *spans: tuple[int, int]) -> str:
        return self._node("Slice", name, *map(self._graph.constant, np.array(spans, np.int64).T))
