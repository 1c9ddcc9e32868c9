"""The figure's body and clothes, drawn over its landmarks. Lengths are in metres."""

from collections.abc import Callable
from functools import partial

import numpy as np

from kinecoach.body.landmarks import NAMES
from kinecoach.body.measures import LIMB_SIDES
from kinecoach.body.pose import Array
from kinecoach.figure.head import SKIN, draw_head
from kinecoach.figure.paint import colour, shaded
from kinecoach.figure.solids import Blob, Brush, disc, unit

Joints = dict[str, Array]

SHIRT, TROUSERS = colour("#2fb3a6"), colour("#44557d")
SHOE, SOLE = colour("#e9765b"), colour("#fafafa")

# Slices of the trunk: the share of the way from hips to shoulders, then half its width, height and depth.
_PELVIS = ((0.0, 0.165, 0.09, 0.105), (0.2, 0.145, 0.03, 0.098))
_CHEST = ((0.14, 0.165, 0.015, 0.112), (0.38, 0.148, 0.05, 0.102), (0.74, 0.168, 0.1, 0.118), (0.98, 0.18, 0.06, 0.07))


def draw_person(brush: Brush, points: Array) -> None:
    joints = dict(zip(NAMES, points, strict=True))
    hips, neck = _between(joints, "hip"), _between(joints, "shoulder")
    # The depth of each part, bent so that the shirt covers the hips and the arms cover the shirt.
    parts: list[tuple[float, Callable[[], None]]] = [
        (0.05, partial(brush.solid, _trunk(joints, _PELVIS), TROUSERS)),
        (-0.15, partial(_upper_body, brush, joints)),
    ]
    for side in LIMB_SIDES:
        own = {name.removeprefix(f"{side}_"): point for name, point in joints.items() if name.startswith(side)}
        leg_m = (own["hip"][2] + own["knee"][2]) / 2 - hips[2]
        arm_m = (own["shoulder"][2] + own["elbow"][2] + own["wrist"][2]) / 3 - neck[2]
        parts.append((leg_m, partial(_leg, brush, own, _light(own["hip"][2] - hips[2], 0.1))))
        parts.append((3 * arm_m - 0.3, partial(_arm, brush, own, neck - hips, _light(arm_m, 0.18))))
    for _depth, draw in sorted(parts, key=lambda part: -part[0]):
        draw()


def _upper_body(brush: Brush, joints: Joints) -> None:
    neck = _between(joints, "shoulder")
    axes = _axes(joints, "ear")
    _left, up, forward = axes
    brush.solid([*_trunk(joints, _CHEST), (neck + up * 0.045, axes * [[0.075], [0.03], [0.055]])], SHIRT)
    brush.flat(
        [(neck + up * 0.045 + forward * 0.015, axes * [[0.054], [0.036], [0.046]]), (neck + up * 0.15, 0.044)],
        shaded(SKIN, 0.84),
    )
    draw_head(brush, neck, axes)


def _trunk(joints: Joints, slices: tuple[tuple[float, float, float, float], ...]) -> list[Blob]:
    hips, neck = _between(joints, "hip"), _between(joints, "shoulder")
    low, high = _axes(joints, "hip"), _axes(joints, "shoulder")
    return [(_along(hips, neck, share), _along(low, high, share) * np.array(size)[:, None]) for share, *size in slices]


def _leg(brush: Brush, joints: Joints, light: float) -> None:
    hip, knee, ankle, heel, toe = (joints[name] for name in ("hip", "knee", "ankle", "heel", "foot_index"))
    up = unit(ankle - _along(heel, toe, 0.23))
    brush.solid([(_along(knee, ankle, 0.7), 0.036), (ankle, 0.03)], shaded(SKIN, light))
    brush.solid([(heel + up * 0.005, 0.027), (toe + up * 0.005, 0.027)], shaded(SOLE, light))
    shoe = [
        (heel + up * 0.03, 0.028),
        (_along(heel, toe, 0.27) + up * 0.042, 0.043),
        (_along(heel, toe, 0.9) + up * 0.022, 0.028),
    ]
    brush.solid(shoe, shaded(SHOE, light), edged=False)
    hem = (_along(knee, ankle, 0.86), disc(ankle - knee, 0.038))
    leg = [(hip, 0.086), (_along(hip, knee, 0.35), 0.08), (knee, 0.054), (_along(knee, ankle, 0.3), 0.055), hem]
    brush.solid(leg, shaded(TROUSERS, light))


def _arm(brush: Brush, joints: Joints, spine: Array, light: float) -> None:
    shoulder, elbow, wrist = (joints[name] for name in ("shoulder", "elbow", "wrist"))
    fingers = (joints["index"] + joints["pinky"]) / 2 - wrist
    thumb = joints["thumb"] - wrist
    if wrist[1] + 1.7 * fingers[1] > 0:  # the floor bends the hand back
        fingers = unit(spine * (1, 0, 1)) * 0.085
        thumb = fingers / 2
    skin = shaded(SKIN, light)
    arm = [(_along(shoulder, elbow, 0.3), 0.044), (elbow, 0.036), (_along(elbow, wrist, 0.28), 0.038), (wrist, 0.024)]
    brush.solid([(wrist, 0.02), (wrist + thumb * 1.45, 0.011)], skin)
    brush.solid([*arm, (wrist + fingers * 0.8, 0.033), (wrist + fingers * 1.6, 0.02)], skin)
    sleeve = [(shoulder, 0.054), (_along(shoulder, elbow, 0.5), disc(elbow - shoulder, 0.051))]
    brush.solid(sleeve, shaded(SHIRT, light))


def _light(behind_m: float, furthest_m: float) -> float:
    """The far limbs are in shadow, which tells them from the near ones."""
    return 1 - 0.2 * min(max(behind_m / furthest_m, 0), 1)


def _axes(joints: Joints, pair: str) -> Array:
    """Left, up and forward, at a pair of landmarks."""
    up = unit(_between(joints, "shoulder") - _between(joints, "hip"))
    left = unit(joints[f"left_{pair}"] - joints[f"right_{pair}"])
    return np.array([left, up, np.cross(left, up)])


def _between(joints: Joints, pair: str) -> Array:
    return (joints[f"left_{pair}"] + joints[f"right_{pair}"]) / 2


def _along(start: Array, end: Array, share: float) -> Array:
    return start + (end - start) * share
