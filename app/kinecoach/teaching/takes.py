"""A recording, measured, and reduced to the movement in it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kinecoach.body.landmarks import opposite
from kinecoach.body.measures import MEASURES, POSITION
from kinecoach.body.measuring import Gauge
from kinecoach.body.pose import Array
from kinecoach.body.recording import Recording

# How much of the body one degree of each measure moves.
_BULK = {
    "trunk_lean": 1.5,
    "trunk_side_lean": 2.5,
    "trunk_rotation": 1.5,
    "pelvic_tilt": 0.5,
    "shoulder_elevation": 1.0,
    "shoulder_plane": 0.5,
    "shoulder_rotation": 0.6,
    "elbow_flexion": 0.7,
    "hip_flexion": 1.3,
    "hip_abduction": 2.0,
    "knee_flexion": 1.0,
    "ankle_plantarflexion": 0.5,
}
BULK = np.array([_BULK.get(measure.kind, 0.0) for measure in MEASURES.values()])
_OPPOSITE = [POSITION[opposite(name)] for name in MEASURES]
_FLIP = np.array([-1 if measure.leftward else 1 for measure in MEASURES.values()])
_SMOOTH_S = 0.4
_MOSTLY_SEEN = 0.6
_JITTER_DEG = 6.0


def mirrored(values: Array, signed: bool = True) -> Array:
    """Measures along the last axis, as if done with the other side."""
    return np.asarray(values[..., _OPPOSITE] * (_FLIP if signed else 1))


@dataclass(frozen=True, slots=True, eq=False)
class Take:
    recording: Recording
    degrees: Array  # (frames, measures), NaN where unseen
    uncertainty_deg: Array
    yaw_deg: Array
    smooth_deg: Array  # with no gaps or spikes; zero for a measure that was never seen
    trust: Array  # of each measure, from 0 to 1: low where it was hidden or jumped about

    @classmethod
    def of(cls, recording: Recording) -> Self:
        gauge, time = Gauge(), recording.time
        columns = ((each.degrees, each.uncertainty_deg, each.yaw_deg) for each in map(gauge.read, recording))
        degrees, uncertainty, yaw = (np.array(column) for column in zip(*columns, strict=True))
        seen = ~np.isnan(degrees)
        filled = np.array(
            [
                np.interp(time, time[known], values[known]) if known.any() else np.zeros(len(time))
                for values, known in zip(degrees.T, seen.T, strict=True)
            ]
        ).T
        half = max(round(_SMOOTH_S / 2 * (len(time) - 1) / max(float(np.ptp(time)), _SMOOTH_S)), 1)
        windows = np.lib.stride_tricks.sliding_window_view(np.pad(filled, ((half, half), (0, 0)), "edge"), 2 * half + 1, 0)
        smooth = np.median(windows, axis=-1)
        jitter = np.sqrt(((filled - windows.mean(axis=-1)) ** 2).mean(axis=0))
        often = seen.sum(axis=0) / max(int((~np.isnan(yaw)).sum()), 1)
        steady = 1 / (1 + (jitter / (_JITTER_DEG / 3 + 0.1 * smooth.std(axis=0))) ** 4)
        return cls(recording, degrees, uncertainty, yaw, smooth, steady * (often >= _MOSTLY_SEEN))

    @property
    def time(self) -> Array:
        return self.recording.time

    @property
    def movement(self) -> Array:
        """The measures, weighted by how much each tells of what the body is doing."""
        return np.asarray(self.smooth_deg * BULK * self.trust)
