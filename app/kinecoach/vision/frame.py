"""One picture from a camera or a video."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]  # height by width by blue, green, red; never mirrored


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    time_s: float  # rises from 0
    picture: Picture
    captured_at: float = 0.0  # by time.perf_counter(), from a live source


def size_of(picture: Picture) -> tuple[int, int]:
    return picture.shape[1], picture.shape[0]
