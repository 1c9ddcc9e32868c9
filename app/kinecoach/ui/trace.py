"""The leading angle over the last few seconds, and the band that it should reach."""

from collections import deque

import numpy as np
import pyqtgraph as pg

from kinecoach.engine.events import Update
from kinecoach.exercise.reference import Band
from kinecoach.ui.plots import Plot, tinted
from kinecoach.ui.theme import theme
from kinecoach.wording import _

_SPAN_S = 10.0
_REDRAW_S = 0.095  # the eye asks no more of a trace, and each redraw costs as much as the picture
_STEP_DEG = 30


class Trace(Plot):
    def __init__(self) -> None:
        super().__init__(_("The angle of your movement, and its target"))
        self._points: deque[tuple[float, float]] = deque()
        self._band: Band | None = None
        self._range_deg = (0.0, 0.0)
        self._target = pg.LinearRegionItem(orientation="horizontal", movable=False)
        self._curve = pg.PlotCurveItem(connect="finite", antialias=True)
        self._label = pg.TextItem(_("Target"), anchor=(0, 0.5))
        for item in (self._target, self._label, self._curve):
            self.addItem(item, ignoreBounds=True)
        self.hideAxis("bottom")
        self.setXRange(-_SPAN_S, 0, padding=0.01)

    def add(self, update: Update) -> None:
        now = update.pose.time
        if update.band != self._band:
            self._aim_at(update.band)
        if self._points and 0 <= now - self._points[-1][0] < _REDRAW_S:
            return
        self._points.append((now, update.lead_deg))
        while not 0 <= now - self._points[0][0] <= _SPAN_S:
            self._points.popleft()
        self._make_room(update.lead_deg)
        times, degrees = np.array(self._points).T
        self._curve.setData(times - now, degrees, connect="finite")

    def reset(self) -> None:
        self._points.clear()
        self._curve.clear()
        self._band = None

    def _aim_at(self, band: Band) -> None:
        colours, self._band = theme.colours, band
        self._curve.setPen(pg.mkPen(colours.text, width=theme.px(0.2)))
        self._target.setBrush(tinted(colours.accent, 0.2))
        self._target.setRegion((band.low_deg, band.high_deg))
        for line in self._target.lines:
            line.setPen(tinted(colours.accent, 0.6))
        self._label.setColor(colours.accent)
        self._label.setFont(self.getAxis("left").style["tickFont"])
        self._label.setPos(-_SPAN_S, band.reference_deg)
        self._range_deg = (band.reference_deg, band.reference_deg)
        self._make_room(band.low_deg, band.high_deg)

    def _make_room(self, *degrees: float) -> None:
        """The scale only grows, and by steps, so that the band does not swim about."""
        reached = np.array([*self._range_deg, *degrees]) / _STEP_DEG
        low, high = np.floor(np.nanmin(reached) + 0.2) * _STEP_DEG, np.ceil(np.nanmax(reached) - 0.2) * _STEP_DEG
        if (low, high) != self._range_deg:
            self._range_deg = (low, high)
            self.setYRange(low - _STEP_DEG / 3, high + _STEP_DEG / 3, padding=0.05)
            self.getAxis("left").setTicks([[(tick, f"{round(tick)}°") for tick in (low, (low + high) / 2, high)]])
