"""Runs before PyInstaller's own start-up code, which loads Qt: on Windows, onnxruntime fails to load after it."""

import kinecoach.networks  # noqa: F401
