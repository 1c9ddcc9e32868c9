"""The patient's own picture, with the skeleton on it."""

import time

import cv2
from PySide6.QtCore import Signal
from PySide6.QtGui import QPaintEvent

from kinecoach.body.pose import Pose
from kinecoach.engine.events import Deviation
from kinecoach.figure.overlay import backdrop, overlay
from kinecoach.ui.big_text import BigText
from kinecoach.ui.capture import Sighting
from kinecoach.ui.picture import PictureView
from kinecoach.ui.services import Services
from kinecoach.ui.theme import theme
from kinecoach.ui.widgets import column
from kinecoach.vision.frame import Picture, size_of
from kinecoach.wording import _


class CameraView(PictureView):
    painted = Signal(float)  # seconds from the capture of a frame to its first painting

    def __init__(self, services: Services) -> None:
        super().__init__(_("Your picture, with a skeleton drawn on it"))
        self._services = services
        self._seen: tuple[Sighting, Pose, tuple[Deviation, ...]] | None = None
        self._captured_at: float | None = None
        self.trouble = BigText(_("Camera"), largest=0.06)
        self.setLayout(column(self.trouble))
        self.trouble.hide()

    def show_sighting(
        self, sighting: Sighting, pose: Pose | None = None, deviations: tuple[Deviation, ...] = ()
    ) -> None:
        """`pose` stands in for the sighting's own, as a smoothed one does."""
        self._seen, self._captured_at = (sighting, pose or sighting.pose, deviations), sighting.captured_at
        if self.trouble.isHidden():
            self.update()

    def show_trouble(self, text: str) -> None:
        """Covers the picture, so that an old one is never taken for live."""
        self.trouble.show_text(text, "text", "line")
        self.trouble.setVisible(bool(text))
        if text:
            self._seen = None

    def draw(self, room: tuple[int, int]) -> Picture:
        if self._seen is None:
            return backdrop(room, dark=theme.colours.name == "dark")
        (sighting, pose, deviations), settings = self._seen, self._services.settings
        width, height = size_of(sighting.picture)
        scale = min(room[0] / width, room[1] / height)
        size = (max(round(width * scale), 1), max(round(height * scale), 1))
        picture = backdrop(size) if settings.skeleton_only else cv2.resize(sighting.picture, size)
        return overlay(picture, pose, deviations, mirrored=settings.mirror)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.trouble.isHidden():
            super().paintEvent(event)
            if self._captured_at is not None:
                self.painted.emit(time.perf_counter() - self._captured_at)
                self._captured_at = None
