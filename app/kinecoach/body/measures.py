"""The catalogue of clinical measures: signed angles in degrees, zero when standing straight."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import atan2, cos, degrees, radians, sin
from typing import Literal

from kinecoach.body.landmarks import opposite
from kinecoach.wording import _

Angles = dict[str, float]
Direction = Literal["more", "less"]
Part = Literal["arm", "leg", "trunk"]

SIGN: dict[Direction, int] = {"more": 1, "less": -1}
LIMB_SIDES = ("left", "right")


@dataclass(frozen=True, slots=True)
class Measure:
    name: str
    kind: str  # the name without its side
    side: str  # left, right, or empty on the midline
    part: Part
    kind_label: str
    joints: tuple[str, ...]  # what a fault is blamed on; the last one moves most
    needs: tuple[str, ...]  # what the camera must see
    bones: tuple[tuple[str, str], ...]  # what is coloured

    @property
    def label(self) -> str:
        sentence = {"left": _("left {measure}"), "right": _("right {measure}")}.get(self.side, "{measure}")
        return sentence.format(measure=self.kind_label)

    @property
    def leftward(self) -> bool:
        """Whether it is positive to the left, and so changes sign in a mirror."""
        return not self.side and self.kind != "trunk_lean"

    @property
    def derived(self) -> bool:
        """Whether it follows from other measures, so that a key pose does not give it."""
        return self.kind in ("shoulder_flexion", "shoulder_abduction", "hip_shift")


_SHOULDERS = ("left_shoulder", "right_shoulder")
_HIPS = ("left_hip", "right_hip")
_ANKLES = ("left_ankle", "right_ankle")
_FLANKS = (("left_shoulder", "left_hip"), ("right_shoulder", "right_hip"))


def _limb(kind: str, label: str, joints: str, needs: str, coloured: str) -> list[Measure]:
    def on(side: str, parts: str) -> tuple[str, ...]:
        return tuple(part if part == "nose" else f"{side}_{part}" for part in parts.split())

    part: Part = "arm" if kind.startswith(("shoulder", "elbow")) else "leg"
    return [
        Measure(
            f"{side}_{kind}",
            kind,
            side,
            part,
            label,
            on(side, joints),
            on(side, needs),
            tuple(zip(on(side, coloured), on(side, coloured)[1:], strict=False)),
        )
        for side in LIMB_SIDES
    ]


# docs/method.md gives each one's zero and positive direction.
MEASURES = {
    measure.name: measure
    for measure in (
        Measure("trunk_lean", "trunk_lean", "", "trunk", _("trunk lean"), _HIPS, (), _FLANKS),
        Measure("trunk_side_lean", "trunk_side_lean", "", "trunk", _("trunk side lean"), _HIPS, _SHOULDERS, _FLANKS),
        Measure("trunk_rotation", "trunk_rotation", "", "trunk", _("trunk turn"), _HIPS, _SHOULDERS + _HIPS, _FLANKS),
        Measure("pelvic_tilt", "pelvic_tilt", "", "trunk", _("pelvic tilt"), _HIPS, _HIPS, (_HIPS,)),
        Measure("hip_shift", "hip_shift", "", "trunk", _("hip shift"), _HIPS, _ANKLES, (_HIPS,)),
        *_limb("shoulder_elevation", _("shoulder elevation"), "shoulder elbow", "shoulder elbow", "shoulder elbow"),
        *_limb("shoulder_plane", _("arm direction"), "shoulder elbow", "shoulder elbow", "shoulder elbow"),
        *_limb("shoulder_flexion", _("shoulder flexion"), "shoulder elbow", "shoulder elbow", "shoulder elbow"),
        *_limb("shoulder_abduction", _("shoulder abduction"), "shoulder elbow", "shoulder elbow", "shoulder elbow"),
        *_limb("shoulder_rotation", _("shoulder rotation"), "shoulder wrist", "shoulder elbow wrist", "elbow wrist"),
        *_limb("shoulder_hike", _("shoulder hike"), "shoulder", "nose shoulder", "hip shoulder"),
        *_limb("elbow_flexion", _("elbow flexion"), "elbow wrist", "shoulder elbow wrist", "shoulder elbow wrist"),
        *_limb("hip_flexion", _("hip flexion"), "hip knee", "hip knee", "hip knee"),
        *_limb("hip_abduction", _("hip abduction"), "hip knee", "hip knee", "hip knee"),
        *_limb("knee_flexion", _("knee flexion"), "knee", "hip knee ankle", "hip knee ankle"),
        *_limb("knee_drift", _("knee drift inward"), "knee", "hip knee ankle", "hip knee ankle"),
        *_limb("ankle_plantarflexion", _("ankle plantarflexion"), "ankle", "knee ankle heel", "ankle foot_index"),
    )
}
POSITION = {name: position for position, name in enumerate(MEASURES)}


def sided(name: str) -> tuple[str, ...]:
    """The measures that a name stands for: `knee_flexion` means both knees. Empty if there are none."""
    return tuple(each for each in (name, f"left_{name}", f"right_{name}") if each in MEASURES)


def label_of(name: str) -> str:
    """What a measure is called, whether or not its name has a side."""
    return MEASURES[name].label if name in MEASURES else MEASURES[f"left_{name}"].kind_label


def spell_out(angles: Mapping[str, float]) -> Angles:
    """Give each side its own entry. An entry that names its side wins."""
    both = {each: value for name, value in angles.items() if name not in MEASURES for each in sided(name)}
    return both | {name: value for name, value in angles.items() if name in MEASURES}


def mirror(angles: Mapping[str, float]) -> Angles:
    return {opposite(name): -value if MEASURES[name].leftward else value for name, value in angles.items()}


def complete(angles: Mapping[str, float]) -> Angles:
    """Every measure: zero where it is not given, and the derived ones worked out."""
    whole = dict.fromkeys(MEASURES, 0.0) | spell_out(angles)
    whole["hip_shift"] = hip_shift_deg(lambda side, kind: whole[f"{side}_{kind}"])
    for side in LIMB_SIDES:
        elevation, plane = radians(whole[f"{side}_shoulder_elevation"]), radians(whole[f"{side}_shoulder_plane"])
        down, out = cos(elevation), sin(elevation)
        whole[f"{side}_shoulder_flexion"] = swing_deg(out * sin(plane), down)
        whole[f"{side}_shoulder_abduction"] = swing_deg(out * cos(plane), down)
    return whole


def hip_shift_deg(angle_of: Callable[[str, str], float]) -> float:
    """By each leg's line from hip to ankle. A bent thigh alone swings sideways with any error in the facing."""
    left, right = (angle_of(side, "hip_abduction") + angle_of(side, "knee_drift") / 2 for side in LIMB_SIDES)
    return (right - left) / 2


def swing_deg(across: float, along: float) -> float:
    """An angle from -120 to 240, so that an arm passing overhead does not jump by a full turn."""
    return (degrees(atan2(across, along)) + 120) % 360 - 120
