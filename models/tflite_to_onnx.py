"""Translates the few TensorFlow Lite operators of BlazePose into channels-first ONNX.

The result takes OpenCV's pictures as they are: bytes, height by width by blue, green, red and an unused fourth
channel, without which onnxruntime's 8-bit convolution takes twice as long.
"""

from typing import Any

import numpy as np
import onnx
import tflite
from numpy.typing import NDArray
from onnx import TensorProto, helper
from onnx_graph import GraphBuilder

_TYPES = {tflite.TensorType.FLOAT32: "<f4", tflite.TensorType.FLOAT16: "<f2", tflite.TensorType.INT32: "<i4"}
_INDEX_VECTORS = {
    tflite.SparseIndexVector.Int32Vector: tflite.Int32Vector,
    tflite.SparseIndexVector.Uint16Vector: tflite.Uint16Vector,
    tflite.SparseIndexVector.Uint8Vector: tflite.Uint8Vector,
}


def translate(flatbuffer: bytes, outputs: dict[str, int], mean: float, spread: float) -> onnx.ModelProto:
    """`outputs` names the outputs to keep, by position. The network expects (byte - mean) / spread."""
    return _Translator(flatbuffer).model(outputs, mean, spread)


class _Translator:
    """Walks back from the outputs, so that what they do not need is left out."""

    def __init__(self, flatbuffer: bytes) -> None:
        self._model = tflite.Model.GetRootAs(flatbuffer)
        self._graph = self._model.Subgraphs(0)
        operators = (self._graph.Operators(index) for index in range(self._graph.OperatorsLength()))
        self._makers = {operator.Outputs(0): operator for operator in operators}
        self._names: dict[int, str] = {}
        self._result = GraphBuilder()
        self._node, self._constant = self._result.node, self._result.constant
        self._spread = 1.0

    def model(self, outputs: dict[str, int], mean: float, spread: float) -> onnx.ModelProto:
        picture = self._graph.Inputs(0)
        planes = self._node("Cast", self._node("Transpose", "picture", perm=[0, 3, 1, 2]), to=TensorProto.FLOAT)
        self._names[picture] = self._node("Sub", planes, self._constant(np.float32(mean))) if mean else planes
        self._spread = spread
        results = []
        for name, position in outputs.items():
            tensor = self._graph.Outputs(position)
            self._result.name(self._name(tensor), name)
            shape = self._shape(tensor)
            shape = [shape[axis] for axis in (0, 3, 1, 2)] if len(shape) == 4 else shape
            results.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, shape))
        source = helper.make_tensor_value_info("picture", TensorProto.UINT8, [*self._shape(picture)[:3], 4])
        return self._result.model([source], results)

    def _name(self, tensor: int) -> str:
        if tensor not in self._names:
            self._names[tensor] = self._translate(self._makers[tensor])
        return self._names[tensor]

    def _translate(self, operator: Any) -> str:
        kind = self._kind(operator)
        if kind in ("CONV_2D", "DEPTHWISE_CONV_2D"):
            return self._convolution(operator, depthwise=kind == "DEPTHWISE_CONV_2D")
        source, shape = self._name(operator.Inputs(0)), self._shape(operator.Outputs(0))
        match kind:
            case "ADD":
                total = self._node("Add", source, self._name(operator.Inputs(1)))
                return self._activated(total, _options(operator, tflite.AddOptions))
            case "CONCATENATION":
                parts = (self._name(tensor) for tensor in operator.InputsAsNumpy())
                return self._node("Concat", *parts, axis=_options(operator, tflite.ConcatenationOptions).Axis())
            case "DEPTH_TO_SPACE":
                block = _options(operator, tflite.DepthToSpaceOptions).BlockSize()
                return self._node("DepthToSpace", source, blocksize=block)
            case "LOGISTIC":
                return self._node("Sigmoid", source)
            case "MAX_POOL_2D":
                pool = _options(operator, tflite.Pool2DOptions)
                window, strides = [pool.FilterHeight(), pool.FilterWidth()], [pool.StrideH(), pool.StrideW()]
                return self._node("MaxPool", source, kernel_shape=window, strides=strides)
            case "RESHAPE":
                channels_last = self._node("Transpose", source, perm=[0, 2, 3, 1])
                return self._node("Reshape", channels_last, self._constant(np.array(shape, np.int64)))
            case "RESIZE_BILINEAR":
                scale = shape[1] / self._shape(operator.Inputs(0))[1]
                scales = self._constant(np.array([1, 1, scale, scale], np.float32))
                return self._node("Resize", source, "", scales, mode="linear")
        raise NotImplementedError(kind)

    def _convolution(self, operator: Any, depthwise: bool) -> str:
        options = _options(operator, tflite.DepthwiseConv2DOptions if depthwise else tflite.Conv2DOptions)
        source, weights, bias = operator.InputsAsNumpy()
        kernel = self._values(weights).transpose((3, 0, 1, 2) if depthwise else (0, 3, 1, 2))
        width, stride = kernel.shape[2], options.StrideW()
        before = after = 0
        if options.Padding() == tflite.Padding.SAME:
            total = max(0, (self._shape(operator.Outputs(0))[1] - 1) * stride + width - self._shape(source)[1])
            before, after = total // 2, total - total // 2
        elif source in self._makers and self._kind(padding := self._makers[source]) == "PAD":
            source, (before, after) = padding.Inputs(0), self._values(padding.Inputs(1))[1].tolist()
        if source == self._graph.Inputs(0):
            kernel = kernel[:, ::-1].astype(np.float32) / np.float32(self._spread)
            kernel = np.pad(kernel, ((0, 0), (0, 1), (0, 0), (0, 0)))
        result = self._node(
            "Conv",
            *(self._name(source), self._constant(kernel), self._constant(self._values(bias))),
            kernel_shape=[width, width],
            strides=[stride, stride],
            pads=[before, before, after, after],
            group=len(kernel) if depthwise else 1,
        )
        return self._activated(result, options)

    def _activated(self, name: str, options: Any) -> str:
        match options.FusedActivationFunction():
            case tflite.ActivationFunctionType.NONE:
                return name
            case tflite.ActivationFunctionType.RELU6:
                return self._node("Clip", name, self._constant(np.float32(0)), self._constant(np.float32(6)))
        raise NotImplementedError(options.FusedActivationFunction())

    def _values(self, index: int) -> NDArray[Any]:
        if index in self._makers:  # DEQUANTIZE or DENSIFY: both only change how the values are stored
            return self._values(self._makers[index].Inputs(0))
        tensor = self._graph.Tensors(index)
        stored = self._model.Buffers(tensor.Buffer()).DataAsNumpy().view(_TYPES[tensor.Type()])
        shape = self._shape(index)
        if tensor.Sparsity() is None:
            return np.asarray(stored.reshape(shape))
        rows = tensor.Sparsity().DimMetadata(len(shape) - 1)  # compressed sparse rows along the last axis
        counts = np.diff(_indices(rows.ArraySegments(), rows.ArraySegmentsType()))
        dense = np.zeros((len(counts), shape[-1]), stored.dtype)
        dense[np.repeat(np.arange(len(counts)), counts), _indices(rows.ArrayIndices(), rows.ArrayIndicesType())] = (
            stored
        )
        return dense.reshape(shape)

    def _shape(self, tensor: int) -> list[int]:
        return list(self._graph.Tensors(tensor).ShapeAsNumpy().tolist())

    def _kind(self, operator: Any) -> str:
        return str(tflite.opcode2name(self._model.OperatorCodes(operator.OpcodeIndex()).BuiltinCode()))


def _options(operator: Any, kind: Any) -> Any:
    return _cast(operator.BuiltinOptions(), kind)


def _indices(table: Any, kind: int) -> NDArray[np.int64]:
    return np.asarray(_cast(table, _INDEX_VECTORS[kind]).ValuesAsNumpy(), np.int64)


def _cast(table: Any, kind: Any) -> Any:
    value = kind()
    value.Init(table.Bytes, table.Pos)
    return value
