"""Smooth-edged shapes on a picture, placed to a fraction of a pixel."""

import cv2
import numpy as np

from kinecoach.body.pose import Array
from kinecoach.vision.frame import Picture

Colour = tuple[float, ...]  # blue, green, red

_FRACTION_BITS = 4


def colour(code: str) -> Colour:
    """From `#rrggbb`."""
    return tuple(bytes.fromhex(code[1:])[::-1])


def shaded(base: Colour, brightness: float) -> Colour:
    return tuple(channel * brightness for channel in base)


def fill(picture: Picture, outline_px: Array, paint: Colour) -> None:
    cv2.fillPoly(picture, [_fixed(outline_px)], paint, cv2.LINE_AA, _FRACTION_BITS)


def fill_convex(picture: Picture, outlines_px: Array, paint: Colour) -> None:
    for outline in _fixed(outlines_px):
        cv2.fillConvexPoly(picture, outline, paint, cv2.LINE_AA, _FRACTION_BITS)


def stroke(picture: Picture, path_px: Array, paint: Colour, width_px: float) -> None:
    cv2.polylines(picture, [_fixed(path_px)], False, paint, max(1, round(width_px)), cv2.LINE_AA, _FRACTION_BITS)


def dot(picture: Picture, centre_px: Array, radius_px: float, paint: Colour) -> None:
    _circle(picture, centre_px, radius_px, paint, cv2.FILLED)


def ring(picture: Picture, centre_px: Array, radius_px: float, paint: Colour, width_px: float) -> None:
    _circle(picture, centre_px, radius_px, paint, max(1, round(width_px)))


def _circle(picture: Picture, centre_px: Array, radius_px: float, paint: Colour, thickness: int) -> None:
    x, y, radius = (round(each * (1 << _FRACTION_BITS)) for each in (*centre_px.tolist(), radius_px))
    cv2.circle(picture, (x, y), radius, paint, thickness, cv2.LINE_AA, _FRACTION_BITS)


def _fixed(pixels: Array) -> np.typing.NDArray[np.int32]:
    return np.rint(pixels * (1 << _FRACTION_BITS)).astype(np.int32)
