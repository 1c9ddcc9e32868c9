"""Random stick people on random backgrounds, to learn how far each layer's values reach. Nothing is trained."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

SIDE = 256
_PIXELS = np.arange(SIDE) + 1j * np.arange(SIDE)[:, None]


def pictures(count: int = 64, seed: int = 0) -> Iterator[NDArray[np.uint8]]:
    random = np.random.default_rng(seed)
    for _picture in range(count):
        scene = _Scene(random)
        scene.add_clutter()
        scene.add_person()
        yield np.pad(scene.photograph(), ((0, 0), (0, 0), (0, 1)))


class _Scene:
    """Points are complex numbers, x + iy."""

    def __init__(self, random: np.random.Generator) -> None:
        self._random, self._saturation = random, random.uniform(0.1, 1)
        self._canvas = np.full((SIDE, SIDE, 3), random.uniform(0, 255, 3))

    def add_clutter(self) -> None:
        for radius in np.geomspace(90, 1, self._random.integers(5, 40)):
            start = complex(*self._random.uniform(0, SIDE, 2))
            self._stroke(start, start + complex(*self._random.normal(0, 60, 2)), radius, self._colour())

    def add_person(self) -> None:
        skin = np.array([150, 180, 230]) * self._random.uniform(0.3, 1.1)
        shirt, trousers, breadth = self._colour(), self._colour(), self._random.uniform()
        hips, neck = 128 + 128j, 128 + 73j
        for side in (-1, 1):
            self._limb(hips + side * 9 * breadth, 42, 0.6, [(9, trousers), (7, trousers)])
        self._stroke(hips - 8j, neck + 8j, 12 + 5 * breadth, shirt)
        self._stroke(neck - 17j, neck - 22j, 11, self._colour() * 0.3)
        self._stroke(neck - 12j, neck - 18j, 9, skin)
        for side in (-1, 1):
            self._stroke(neck - 18j + 4 * side, neck - 18j + 5 * side, 2, np.zeros(3))
            self._limb(neck + side * 18 * breadth, 30, 1.2, [(6, shirt), (5, skin)])

    def photograph(self) -> NDArray[np.uint8]:
        noise = self._random.normal(0, self._random.uniform(0, 8), self._canvas.shape)
        return (self._canvas * self._random.uniform(0.5, 1.2) + noise).clip(0, 255).astype(np.uint8)

    def _limb(self, joint: complex, length: float, bend_rad: float, parts: list[tuple[int, NDArray]]) -> None:
        direction = 1j
        for radius, colour in parts:
            direction *= np.exp(1j * self._random.normal(0, bend_rad))
            self._stroke(joint, joint := joint + length * direction, radius, colour)

    def _stroke(self, start: complex, end: complex, radius: float, colour: NDArray) -> None:
        along = ((_PIXELS - start) / (end - start)).real.clip(0, 1)
        distance = np.abs(_PIXELS - start - along * (end - start))[..., None]
        shaded = colour * (1 - 0.3 * (distance / radius).clip(0, 1) ** 2)
        self._canvas += (radius - distance).clip(0, 1) * (shaded - self._canvas)

    def _colour(self) -> NDArray:
        grey = self._random.uniform(0, 255)
        return grey + self._saturation * (self._random.uniform(0, 255, 3) - grey)
