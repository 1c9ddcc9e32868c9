"""Finding the out-and-back movements in one take, knowing nothing of the exercise."""

from dataclasses import dataclass

import numpy as np

from kinecoach.body.pose import Array
from kinecoach.teaching.takes import Take, mirrored

_LEAST_MOVEMENT = 12.0  # in weighted degrees
_TURN = 0.4  # a reversal by less than this share of the range is a wobble
_AT_REST = 0.06
_HOLD_S = 4.0


@dataclass(frozen=True, slots=True)
class Excursion:
    """Frame numbers."""

    start: int
    peak: int
    end: int


def readings_of(take: Take) -> list[list[Excursion]]:
    """A movement can be read from either end: stand-sit-stand, or sit-stand-sit. The likelier reading comes first."""
    movement = take.smooth_deg * take.weights
    low, high = np.quantile(movement, (0.02, 0.98), axis=0)
    centred = np.clip(movement, low, high) - movement.mean(axis=0)
    fore_aft, sideways = (main_axis(centred + sign * mirrored(centred)) for sign in (1, -1))
    circling = _circles(centred @ fore_aft, centred @ sideways)
    axis = fore_aft if circling else main_axis(centred)
    signal = movement @ axis
    bottom, top = np.quantile(signal, (0.01, 0.99))
    if top - bottom < _LEAST_MOVEMENT:
        return []
    if axis @ mirrored(axis) < -0.5:
        # A swing, or alternating limbs: the rest is in the middle, and each side is a repetition.
        middle = (top + bottom) / 2 if min(top, -bottom) > (top - bottom) / 4 else float(np.clip(0, bottom, top))
        turn = _TURN * max(top - middle, middle - bottom)
        both_ways = (_excursions(take, np.maximum(sign * (signal - middle), 0), turn) for sign in (1, -1))
        return [sorted((each for way in both_ways for each in way), key=lambda each: each.start)]
    present = np.flatnonzero(~np.isnan(take.yaw_deg))
    ends = ((signal[present[0]] + signal[present[-1]]) / 2 - bottom) / (top - bottom)
    starts_low = ends < 0.5 if abs(ends - 0.5) > 0.2 and not circling else abs(bottom) < abs(top)
    return [_excursions(take, sign * signal, _TURN * (top - bottom)) for sign in ((1, -1) if starts_low else (-1, 1))]


def main_axis(rows: Array) -> Array:
    return np.linalg.eigh(rows.T @ rows).eigenvectors[:, -1]


def _circles(x: Array, y: Array) -> bool:
    """Whether the path goes round its middle, and not through it."""
    if min(x.std(), y.std()) <= 0.3 * max(x.std(), y.std()):
        return False
    path = (x - x.mean()) / x.std() + 1j * (y - y.mean()) / y.std()
    steps = np.diff(path) * path[:-1].conjugate()
    return bool(np.abs(steps.imag).sum() > 0.75 * np.abs(steps).sum())


def _excursions(take: Take, signal: Array, turn: float) -> list[Excursion]:
    spans = []
    trough, peak, dip = 0, None, 0
    for frame, value in enumerate(signal.tolist()):
        if peak is None:
            trough = frame if value <= signal[trough] else trough
            if value - signal[trough] >= turn:
                peak = dip = frame
        elif signal[peak] - signal[dip] >= turn and value - signal[dip] >= turn:
            spans.append((trough, peak, dip))
            trough, peak, dip = dip, frame, frame
        elif value > signal[peak]:
            peak = dip = frame
        elif value < signal[dip]:
            dip = frame
    if peak is not None:
        returned = signal[peak] - signal[dip] >= turn
        if returned or (not spans and take.time[-1] - take.time[trough] > _HOLD_S):
            spans.append((trough, peak, dip if returned else len(signal) - 1))
    return [_trimmed(signal, *span) for span in spans]


def _trimmed(signal: Array, before: int, peak: int, after: int) -> Excursion:
    def resting(frames: slice, lowest: float) -> Array:
        return np.flatnonzero(signal[frames] <= lowest + _AT_REST * (signal[peak] - lowest)).astype(float)

    start = before + int(resting(slice(before, peak + 1), signal[before])[-1])
    returned = signal[peak] - signal[after] > (signal[peak] - signal[before]) / 3
    end = peak + int(resting(slice(peak, after + 1), signal[after])[0]) if returned else after
    return Excursion(max(start - 2, before), peak, min(end + 2, after))
