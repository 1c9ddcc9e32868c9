"""The average of some demonstrations: key poses, timing, and the measures that drive the movement."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from kinecoach.body.measures import MEASURES, POSITION
from kinecoach.body.pose import Array
from kinecoach.teaching.demonstrations import Demonstration
from kinecoach.teaching.takes import ARMS, BULK, mirrored

KEY_TIMES = tuple(step / 8 for step in range(8))
PEAK = 4
_TOP = 0.9
_DRIVING = 0.45  # the least share of the largest movement that a driving measure makes
_LEGS_LEAD_DEG = 35.0  # with this much leg movement, the arms are only helping
_STILL = 12.0  # in weighted degrees
_PARTS = np.array([measure.part for measure in MEASURES.values()])
_SIDES = np.array([measure.side for measure in MEASURES.values()])


@dataclass(frozen=True, slots=True, eq=False)
class Sample:
    """One demonstration, as if done with the left side."""

    time: Array
    degrees: Array
    uncertainty_deg: Array
    smooth_deg: Array  # NaN for a measure that cannot be trusted
    trust: Array
    yaw_deg: float


@dataclass(frozen=True, slots=True, eq=False)
class Template:
    poses: Array  # (samples, key poses, measures), NaN where unseen
    seconds: tuple[float, float, float]  # out, top, back
    drivers: list[str]  # the largest first
    still: bool  # a posture was held, with no movement into it

    @property
    def usual(self) -> Array:
        """The median key poses."""
        with ignoring_unseen():
            return np.asarray(np.nanmedian(self.poses, axis=0))


@contextmanager
def ignoring_unseen() -> Iterator[None]:
    """A measure that was never seen averages to NaN, as it should."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        yield


def samples_of(demonstrations: Sequence[Demonstration]) -> list[Sample]:
    """A demonstration with both sides is a sample of each."""
    samples = []
    for each in demonstrations:
        take = each.take
        kept = (take.time >= each.start) & (take.time <= each.end)
        if (~np.isnan(take.yaw_deg[kept])).sum() < 3:
            continue
        degrees, uncertainty, smooth = take.degrees[kept], take.uncertainty_deg[kept], take.smooth_deg[kept]
        yaw = float(np.nanmedian(take.yaw_deg[kept]))
        if each.side != "right":
            samples.append(Sample(take.time[kept], degrees, uncertainty, smooth, take.trust, yaw))
        if each.side != "left":
            doubt, trust = mirrored(uncertainty, signed=False), mirrored(take.trust, signed=False)
            samples.append(Sample(take.time[kept], mirrored(degrees), doubt, mirrored(smooth), trust, -yaw))
    return samples


def average(samples: Sequence[Sample]) -> Template:
    changes = np.array([_change(sample) for sample in samples])
    trust = np.array([sample.trust for sample in samples])
    with ignoring_unseen():
        travel = np.nan_to_num(np.nanmedian(np.where(trust > 0, changes, np.nan), axis=0))
    # A measure drives as far as it is trusted, and goes the same way every time.
    agreement = np.abs((np.sign(changes) * (trust > 0)).sum(axis=0)) / np.maximum((trust > 0).sum(axis=0), 1)
    quality = np.sqrt(np.quantile(trust, 0.75, axis=0)) * agreement
    still = bool((np.abs(travel) * BULK).max() < _STILL)
    if still:
        travel = np.median([sample.smooth_deg.mean(axis=0) for sample in samples], axis=0)
        quality = np.quantile(trust, 0.75, axis=0) * np.array(
            ["rotation" not in n and "plane" not in n for n in MEASURES]
        )
    drivers = _drivers(travel, quality)
    driving = [POSITION[name] for name in drivers]
    keyed = [_key_poses(sample, sample.smooth_deg[:, driving] @ np.sign(travel[driving]), still) for sample in samples]
    out, top, back = np.median([seconds for _, seconds in keyed], axis=0).tolist()
    return Template(np.array([poses for poses, _ in keyed]), (out, top, back), drivers, still)


def _change(sample: Sample) -> Array:
    moved = sample.smooth_deg - sample.smooth_deg[0]
    distance = np.linalg.norm(moved * BULK * sample.trust * np.where(ARMS, 0.4, 1), axis=1)
    return np.asarray(np.median(moved[distance >= 0.85 * distance.max()], axis=0))


def _drivers(travel: Array, quality: Array) -> list[str]:
    size = np.abs(travel) * BULK * quality
    arms, legs, trunk = (size[part == _PARTS].max() for part in ("arm", "leg", "trunk"))
    if max(legs, trunk) >= 0.8 * arms or np.abs(travel * quality)[_PARTS == "leg"].max() >= _LEGS_LEAD_DEG:
        size[_PARTS == "arm"] = 0
    else:
        # Either arm may then work alone, and the file is written for the left.
        size[(_PARTS != "arm") | (_SIDES == "right")] = 0
    names = list(MEASURES)
    order = np.argsort(-size, kind="stable").tolist()
    return [names[at] for at in order if size[at] >= _DRIVING * size.max() > 0]


def _key_poses(sample: Sample, signal: Array, still: bool) -> tuple[Array, tuple[float, float, float]]:
    time, peak = sample.time, int(signal.argmax())
    seen = np.where(np.isnan(sample.degrees), np.nan, sample.smooth_deg)
    if still:
        with ignoring_unseen():
            held = np.nanmedian(seen, axis=0)
        return np.array([held * (1 - abs(at - 0.5) * 2) for at in KEY_TIMES]), (1.5, float(np.ptp(time)), 1.5)
    height = (signal - signal[0]) / max(signal[peak] - signal[0], 1e-6)
    first, last = np.flatnonzero(height >= min(_TOP, height[peak]))[[0, -1]]
    # With a long hold, the highest frame is only the luckiest one.
    level = float(np.quantile(height[first : last + 1], 0.7))
    rising, falling = np.maximum.accumulate(height[: peak + 1]), np.minimum.accumulate(height[peak:])
    returned = falling[-1] < 0.6
    poses = []
    for at in KEY_TIMES:
        wanted = level * (1 - abs(at - 0.5) * 2)
        frame = (
            np.searchsorted(rising, wanted) if at < 0.5 or not returned else peak + np.searchsorted(-falling, -wanted)
        )
        poses.append(seen[min(int(frame), len(seen) - 1)])
    with ignoring_unseen():
        poses[PEAK] = np.nanmedian(seen[first : last + 1][height[first : last + 1] >= level - 0.05], axis=0)
    out_s, top_s, back_s = float(time[first] - time[0]), float(time[last] - time[first]), float(time[-1] - time[last])
    # A smooth movement spends a quarter as long again in its last tenth, which is no hold.
    easing = min(top_s, (out_s + back_s) / 4) / 2
    return np.array(poses), (out_s + easing, top_s - 2 * easing, back_s + easing if returned else out_s)
