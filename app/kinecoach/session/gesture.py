"""The raised hand.

A hand that is raised and waved always counts. One that is simply held above the head counts too, except around an
exercise that raises an arm: there it could be a repetition held at the top. Lengths are in trunk lengths.
"""

from kinecoach.body.landmarks import INDEX
from kinecoach.body.measures import LIMB_SIDES, MEASURES, sided
from kinecoach.body.pose import Pose
from kinecoach.exercise.format import Exercise
from kinecoach.session.trunk import Trunk

_HOLD_S = 1.2
_ABOVE_HEAD = 0.65  # over the shoulder; a hand that scratches the head is lower
_FOREARM_UP = 0.25
_SWINGS = 4
_SWING = 0.22  # of the wrist about the elbow, from side to side
_SLOWEST_SWING_S = 0.9
_LEVEL_WITHIN = 0.35  # a wave keeps its height, and a press overhead does not
_LOWERED_S = 0.3
_LONGEST_GAP_S = 0.5


def raises_an_arm(exercise: Exercise) -> bool:
    return MEASURES[sided(exercise.lead)[0]].part == "arm" or any(
        "shoulder_elevation" in name and degrees > 75
        for key_pose in exercise.key_poses
        for name, degrees in key_pose.angles.items()
    )


class Gesture:
    def __init__(self) -> None:
        self.progress = 0.0
        self.rising = False
        self._hands = [_Hand(side) for side in LIMB_SIDES]
        self._made_at: float | None = None  # and the hand has been up ever since

    def push(self, pose: Pose, trunk: Trunk | None, *, wave_only: bool) -> bool:
        """Whether this pose completes the gesture. The hand must come down before it can be made again."""
        for hand in self._hands:
            hand.push(pose, trunk)
        raised = [hand for hand in self._hands if hand.raised]
        if self._made_at is not None:
            self._made_at = pose.time if raised else self._made_at
            if pose.time - self._made_at < _LOWERED_S:
                return False
            self._made_at = None
        held_s = raised[0].held_s if len(raised) == 1 and not wave_only else 0.0
        # The first swing may be no more than the arm going up.
        waved = max((hand.swings - 1 for hand in raised), default=0) / (_SWINGS - 1)
        self.progress, self.rising = max(held_s / _HOLD_S, waved, 0.0), bool(raised)
        if self.progress < 1:
            return False
        self._made_at, self.progress, self.rising = pose.time, 0.0, False
        return True


class _Hand:
    def __init__(self, side: str) -> None:
        self._joints = [INDEX[f"{side}_{joint}"] for joint in ("shoulder", "elbow", "wrist")]
        self.raised = False
        self.held_s = 0.0
        self.swings = 0
        self._time = self._swung_at = self._furthest = self._level = 0.0
        self._heading = 0

    def push(self, pose: Pose, trunk: Trunk | None) -> None:
        elapsed_s, self._time = pose.time - self._time, pose.time
        was_raised, self.raised = self.raised and elapsed_s < _LONGEST_GAP_S, False
        # The wrist may be just over the top of the picture, where the model still places it.
        if trunk and pose.seen[self._joints[1]]:
            (_x, shoulder_y), (elbow_x, elbow_y), (x, y) = (pose.pixels[self._joints] / trunk.length).tolist()
            height, across = shoulder_y - y, x - elbow_x
            self.raised = height > 0 and elbow_y - y > _FOREARM_UP
        if not self.raised:
            self.held_s, self.swings = 0.0, 0
            return
        self.held_s = self.held_s + elapsed_s if was_raised and height > _ABOVE_HEAD else 0.0
        if not was_raised or pose.time - self._swung_at > _SLOWEST_SWING_S or abs(height - self._level) > _LEVEL_WITHIN:
            self.swings, self._heading = 0, 0
            self._swung_at, self._furthest, self._level = pose.time, across, height
        moved = across - self._furthest
        if moved * self._heading > 0:
            self._furthest = across
        elif abs(moved) > _SWING:
            self.swings += 1
            self._heading, self._furthest, self._swung_at = 1 if moved > 0 else -1, across, pose.time
