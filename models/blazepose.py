"""Converts BlazePose's two networks to ONNX.

Every package build runs this; `python models/blazepose.py` does it again by hand.
"""

import calibration
import onnx
from download import DETECTOR, LANDMARKS, LICENCE, MODELS, fetch
from quantise import quantise
from refine import refine
from tflite_to_onnx import translate


def landmarks_in_floats() -> onnx.ModelProto:
    outputs = {"points": 0, "presence": 1, "heat": 3, "world": 4}  # 2 is the segmentation mask
    return translate(fetch(LANDMARKS), outputs, mean=0, spread=255)


def convert() -> None:
    detector = translate(fetch(DETECTOR), {"boxes": 0, "scores": 1}, mean=127.5, spread=127.5)
    landmarks = refine(quantise(landmarks_in_floats(), calibration.pictures()))
    onnx.save(detector, MODELS / "pose_detector.onnx")
    onnx.save(landmarks, MODELS / "pose_landmarks.onnx")
    (MODELS / "pose_licence.txt").write_bytes(fetch(LICENCE))


if __name__ == "__main__":
    convert()
