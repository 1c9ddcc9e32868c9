"""Opening the neural networks that come with Kinecoach."""

from functools import cache

import onnxruntime

from kinecoach.errors import InputError
from kinecoach.resources import MODELS
from kinecoach.wording import _


@cache
def load_network(name: str) -> onnxruntime.InferenceSession:
    """A network in models/, on one thread. It holds no state, so streams and threads can share it."""
    if not (MODELS / name).is_file():
        raise InputError(_("{file} is missing: install Kinecoach again").format(file=MODELS / name))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(MODELS / name, options, providers=["CPUExecutionProvider"])
