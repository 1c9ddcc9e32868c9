from dataclasses import replace

import numpy as np
import pytest

from kinecoach.body.landmarks import INDEX
from kinecoach.body.pose import Pose
from kinecoach.engine.events import Deviation
from kinecoach.exercise.library import built_in
from kinecoach.figure.acting import Performance
from kinecoach.figure.overlay import GOOD, OFF, UNSEEN, backdrop, overlay

SIZE = (640, 480)
PLAIN = backdrop(SIZE)


@pytest.fixture(scope="module")
def pose():
    performance = Performance(built_in("shoulder-abduction"), side="left", size=SIZE)
    return performance.pose(performance.reps[0].top_start)


def arm_low(severity, arrow=(0.0, -1.0)):
    return [Deviation("left_shoulder_elevation", "less", 30, severity, "left_elbow", arrow)]


def across_upper_arm(picture, pose):
    x, y = pose.pixels[[INDEX["left_shoulder"], INDEX["left_elbow"]]].mean(axis=0).astype(int)
    return picture[y - 15 : y + 16, x]


def count(pixels, paint):
    return int((np.abs(pixels - np.array(paint)) < 12).all(axis=-1).sum())


def test_a_limb_that_is_off_is_thicker_as_well_as_another_colour(pose):
    good, off = (across_upper_arm(overlay(PLAIN, pose, deviations), pose) for deviations in ((), arm_low(1.5)))
    assert count(off, OFF) >= 2 * count(good, GOOD) > 0
    assert not count(good, OFF) and not count(off, GOOD)


@pytest.mark.parametrize("mirrored", [False, True])
def test_the_arrow_points_the_way_and_is_mirrored_with_the_picture(pose, mirrored):
    with_arrow = overlay(PLAIN, pose, arm_low(1.5, (0.6, -0.8)), mirrored)
    white = (with_arrow == 255).all(axis=2) & ~(overlay(PLAIN, pose, (), mirrored) == 255).all(axis=2)
    way = np.argwhere(white[:, ::-1] if mirrored else white).mean(axis=0)[::-1] - pose.pixels[INDEX["left_elbow"]]
    assert way / np.linalg.norm(way) == pytest.approx((0.6, -0.8), abs=0.1)


def test_there_is_no_arrow_within_the_tolerance(pose):
    assert np.array_equal(overlay(PLAIN, pose, arm_low(0.9)), overlay(PLAIN, pose, arm_low(0.9, (1.0, 0.0))))


def test_an_unseen_limb_is_grey_and_never_blamed(pose):
    hidden = replace(pose, visibility=np.where(np.arange(33) == INDEX["left_elbow"], 0.1, 1))
    picture = overlay(PLAIN, hidden, arm_low(2))
    assert count(picture, UNSEEN) > count(overlay(PLAIN, pose), UNSEEN) + 50
    assert not count(picture, OFF)


def test_the_picture_given_is_left_alone_and_nobody_gets_no_skeleton(pose):
    overlay(PLAIN, pose)
    assert np.array_equal(overlay(PLAIN, Pose.absent(0, SIZE), arm_low(2)), backdrop(SIZE))
