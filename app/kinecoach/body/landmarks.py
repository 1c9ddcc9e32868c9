"""MediaPipe's 33 landmarks: names, left-right symmetry and bones."""

import numpy as np

NAMES = (
    "nose",
    *(f"{side}_{part}" for side in ("left", "right") for part in ("eye_inner", "eye", "eye_outer")),
    "left_ear",
    "right_ear",
    "mouth_left",
    "mouth_right",
    *(
        f"{side}_{part}"
        for part in (
            *("shoulder", "elbow", "wrist", "pinky", "index", "thumb"),
            *("hip", "knee", "ankle", "heel", "foot_index"),
        )
        for side in ("left", "right")
    ),
)
INDEX = {name: index for index, name in enumerate(NAMES)}


def opposite(name: str) -> str:
    """The same landmark, measure or side on the other half of the body."""
    return name.replace("left", "right") if "left" in name else name.replace("right", "left")


MIRROR = np.array([INDEX[opposite(name)] for name in NAMES])

BONES = (
    ("left_shoulder", "right_shoulder"),
    ("left_hip", "right_hip"),
    *(
        (f"{side}_{near}", f"{side}_{far}")
        for side in ("left", "right")
        for near, far in (
            ("shoulder", "hip"),
            ("shoulder", "elbow"),
            ("elbow", "wrist"),
            ("hip", "knee"),
            ("knee", "ankle"),
            ("ankle", "foot_index"),
        )
    ),
)
