"""Kinecoach coaches home rehabilitation through a webcam."""

import os

# onnxruntime reads this as it is imported; its API switch comes too late.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__version__ = "0.1.0"
