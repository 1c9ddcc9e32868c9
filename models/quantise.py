"""Turns the large layers of a translated network into 8-bit arithmetic, which is nearly twice as fast.

Plain quantisation puts landmarks four pixels out. Three things bring that down to less than the
effect of moving the picture by one: every channel has its own step, folded into the weights on either
side of it; other weights and the biases make up for each weight's rounding; and the small last layers,
which give the answer, stay in floats.
"""

import os
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from onnx_graph import GraphBuilder

Floats = NDArray[np.float64]

LEAST_SIDE = 8
# Without VNNI, x86 adds pairs of products in 16 bits, and full 8-bit weights would overflow.
LARGEST_WEIGHT = 64
LARGEST_DEPTHWISE_WEIGHT = 127  # these are multiplied one at a time
CHANNEL_BLOCK = 16  # onnxruntime's fast kernels need whole blocks
SAMPLES_PER_PICTURE = 128
DAMPING = 0.05
HEADROOM = 1.3  # real pictures reach further than the calibration's


@dataclass(frozen=True, slots=True)
class _Spread:
    """One tensor's values over the calibration pictures, by channel."""

    low: Floats
    high: Floats
    mean: Floats
    covariance: Floats
    side: int


@dataclass(frozen=True, slots=True)
class _Bytes:
    """A tensor whose true values are (byte - zero) * scale * steps[channel]."""

    name: str
    steps: Floats
    scale: float = 1.0
    zero: int = 0


def quantise(model: onnx.ModelProto, pictures: Iterable[NDArray[np.uint8]]) -> onnx.ModelProto:
    return _Quantiser(model, _calibrate(model, pictures)).model()


def _calibrate(model: onnx.ModelProto, pictures: Iterable[NDArray[np.uint8]]) -> dict[str, _Spread]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it is read on import
    import onnxruntime

    names = [node.output[0] for node in model.graph.node if node.op_type in ("Conv", "Clip", "Add")]
    probed = onnx.load_from_string(model.SerializeToString())
    probed.graph.output.extend(helper.make_empty_tensor_value_info(name) for name in names)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(probed.SerializeToString(), options, providers=["CPUExecutionProvider"])
    random, samples = np.random.default_rng(0), {name: [] for name in names}
    for picture in pictures:
        tensors = dict(zip(names, session.run(names, {"picture": picture[None]}), strict=True))
        for name, tensor in tensors.items():
            values = tensor.reshape(tensor.shape[1], -1)
            chosen = values[:, random.permutation(values.shape[1])[:SAMPLES_PER_PICTURE]]
            samples[name].append((values.min(axis=1), values.max(axis=1), values.mean(axis=1), chosen))
    spreads = {}
    for name, rows in samples.items():
        low, high, mean, chosen = (np.array(column, float) for column in zip(*rows, strict=True))
        covariance = np.cov(np.hstack(chosen))
        spreads[name] = _Spread(
            low.min(axis=0), high.max(axis=0), mean.mean(axis=0), covariance, tensors[name].shape[-1]
        )
    return spreads


def _round_together(weights: Floats, covariance: Floats) -> Floats:
    """Rounds one input's weights at a time, and lets those still to come make up the error (Frantar's GPTQ)."""
    damped = covariance + DAMPING * np.diag(covariance).mean() * np.eye(len(covariance))
    carry = np.linalg.cholesky(np.linalg.inv(damped)).T
    rounded = weights[:, :, 0, 0].T.copy()
    for index, row in enumerate(carry):
        error = rounded[index] - rounded[index].round().clip(-LARGEST_WEIGHT, LARGEST_WEIGHT)
        rounded[index:] -= np.outer(row[index:] / row[index], error)
    return rounded.round().T[:, :, None, None]


class _Quantiser:
    def __init__(self, model: onnx.ModelProto, spreads: dict[str, _Spread]) -> None:
        self._source, self._spreads, self._graph = model.graph, spreads, GraphBuilder()
        self._values = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
        self._bytes: dict[str, _Bytes] = {}
        self._floats = {"": "", "picture": "picture"}

    def model(self) -> onnx.ModelProto:
        for node in self._source.node:
            source, result = node.input[0], node.output[0]
            if result in self._bytes:
                continue  # a Clip, which its convolution's saturation has done
            if node.op_type == "Cast" and source in self._values:
                self._values[result] = self._values[source]
            elif node.op_type == "Cast":
                self._bytes[result] = _Bytes(self._floats[source], np.ones(4))
            elif node.op_type == "Conv" and source in self._bytes and self._spreads[result].side >= LEAST_SIDE:
                self._convolve(node)
            elif node.op_type == "Add" and all(name in self._bytes for name in node.input):
                self._add(node)
            else:
                inputs = map(self._as_floats, node.input)
                self._floats[result] = self._graph.node(node.op_type, *inputs, **_attributes(node))
        for output in self._source.output:
            self._graph.name(self._floats[output.name], output.name)
        return self._graph.model(self._source.input, self._source.output)

    def _convolve(self, node: onnx.NodeProto) -> None:
        source, result, attributes = self._bytes[node.input[0]], node.output[0], _attributes(node)
        if clip := self._reader(result, "Clip"):
            spread = self._spreads[result]
            steps = (spread.high.clip(0) + (spread.high - spread.low) / 2).clip(1e-4, 6) / 255
            result, scale, zero = clip.output[0], 1.0, 0
        else:
            steps = self._shared_steps(result)
            scale, zero = self._scale(result, steps), 128
        depthwise, pointwise = attributes["group"] > 1, attributes["kernel_shape"] == [1, 1]
        by_input = (-1, 1, 1, 1) if depthwise else (1, -1, 1, 1)
        into, out_of = (source.steps * source.scale).reshape(by_input), steps * scale
        weights = self._values[node.input[1]] * into / out_of[:, None, None, None]
        bias = self._values[node.input[2]] / out_of
        largest = LARGEST_DEPTHWISE_WEIGHT if depthwise else LARGEST_WEIGHT
        unit = np.maximum(np.abs(weights).max(axis=(1, 2, 3)) / largest, (np.abs(bias) + 1) / 2**30)
        weights /= unit[:, None, None, None]
        inputs = self._spreads.get(node.input[0])  # None for the picture itself
        rounded = weights.round()
        if pointwise:
            rounded = _round_together(weights, inputs.covariance / np.outer(into, into))
        usual = inputs.mean.reshape(by_input) / into if inputs else 128
        bias = bias / unit + ((weights - rounded) * usual).sum(axis=(1, 2, 3))

        spare = -len(steps) % CHANNEL_BLOCK
        spare_inputs = -len(source.steps) % CHANNEL_BLOCK if pointwise else 0
        weights = np.pad(rounded, ((0, spare), (0, spare_inputs), (0, 0), (0, 0)))
        attributes["group"] = len(weights) if depthwise else 1
        constant = self._graph.constant
        name = self._graph.node(
            "QLinearConv",
            *(source.name, *self._grid(1.0, source.zero)),
            constant(weights.astype(np.int8)),
            constant(np.pad(unit, (0, spare), "edge").astype(np.float32)),
            constant(np.zeros(len(weights), np.int8)),
            *self._grid(1.0, zero),
            constant(np.pad(bias.round(), (0, spare)).astype(np.int32)),
            **attributes,
        )
        self._bytes[result] = _Bytes(name, steps, scale, zero)

    def _add(self, node: onnx.NodeProto) -> None:
        parts = [self._bytes[name] for name in node.input]
        steps, zero = parts[0].steps, parts[0].zero
        scale = self._scale(node.output[0], steps)
        inputs = [name for part in parts for name in (part.name, *self._grid(part.scale, part.zero))]
        name = self._graph.node("QLinearAdd", *inputs, *self._grid(scale, zero), domain="com.microsoft")
        self._bytes[node.output[0]] = _Bytes(name, steps, scale, zero)

    def _shared_steps(self, name: str) -> Floats:
        """Tensors that are added together may differ in scale, but not channel by channel."""
        joined = {name}
        for _pass in range(2):  # the second reaches those that come before it
            for node in self._source.node:
                if node.op_type == "Add" and joined & {*node.input, *node.output}:
                    joined |= {*node.input, *node.output}
        return np.max([self._reach(member) / self._reach(member).mean() for member in joined], axis=0)

    def _reach(self, name: str) -> Floats:
        return np.maximum(-self._spreads[name].low, self._spreads[name].high) * HEADROOM

    def _scale(self, name: str, steps: Floats) -> float:
        return float((self._reach(name) / steps).max() / 127)

    def _grid(self, scale: float, zero: int) -> tuple[str, str]:
        return self._graph.constant(np.float32(scale)), self._graph.constant(np.uint8(zero))

    def _reader(self, name: str, kind: str) -> onnx.NodeProto | None:
        return next((node for node in self._source.node if node.op_type == kind and name in node.input), None)

    def _as_floats(self, name: str) -> str:
        if name in self._values:
            return self._graph.constant(self._values[name])
        if name not in self._floats:
            stored = self._bytes[name]
            widened = self._graph.node("DequantizeLinear", stored.name, *self._grid(stored.scale, stored.zero))
            # As a Mul, this would draw what follows into channels-last order, where Resize is four times slower.
            steps = self._graph.constant(stored.steps.astype(np.float32).reshape(-1, 1, 1, 1))
            self._floats[name] = self._graph.node("Conv", widened, steps, group=len(stored.steps))
        return self._floats[name]


def _attributes(node: onnx.NodeProto) -> dict:
    return {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}
