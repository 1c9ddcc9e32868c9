"""Running our small recurrent networks on onnxruntime, one step at a time."""

from functools import cache

import numpy as np
import onnxruntime

from kinecoach.resources import MODELS


@cache
def _session(name: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(MODELS / f"{name}.onnx", options, providers=["CPUExecutionProvider"])


class Lstm:
    """One stream through models/NAME.onnx, which maps (inputs, hidden, cell) to (outputs, hidden, cell)."""

    def __init__(self, name: str) -> None:
        self._session = _session(name)
        self._hidden = self._cell = np.zeros(self._session.get_inputs()[1].shape, np.float32)

    def step(self, inputs: list[float]) -> list[float]:
        feed = {"inputs": np.array([[inputs]], np.float32), "hidden": self._hidden, "cell": self._cell}
        outputs, self._hidden, self._cell = self._session.run(None, feed)
        return list(outputs.ravel().tolist())
