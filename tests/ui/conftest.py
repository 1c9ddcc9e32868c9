import os
import time
from contextlib import closing

import pytest

from kinecoach.exercise.programme import Patient
from kinecoach.figure.drawing import draw
from kinecoach.ui import capture
from kinecoach.ui.services import Services
from kinecoach.ui.window import MainWindow
from kinecoach.vision import devices
from kinecoach.vision.frame import Frame
from kinecoach.vision.live import LiveSource, SourceState

# Tests must not hold the developer's screen awake.
os.environ["WAKEPY_FAKE_SUCCESS"] = "1"


class HeardVoice:
    """Remembers what it was asked to say. The real voice has its own tests."""

    speaking, voices = False, ()

    def __init__(self):
        self.said, self.notices, self.settings, self.forgotten = [], [], None, False

    def say(self, speech):
        self.said.append(speech.text)

    def take_notice(self):
        return self.notices.pop() if self.notices else None

    def configure(self, settings):
        self.settings = settings

    def forget(self):
        self.forgotten = True

    def prepare(self, texts): ...

    def hush(self): ...

    def close(self): ...


@pytest.fixture
def cameras(monkeypatch):
    """The cameras that are plugged in: none of the developer's own."""
    plugged_in = []
    monkeypatch.setattr(devices, "list_cameras", lambda: list(plugged_in))
    return plugged_in


@pytest.fixture
def open_window(qtbot, cameras):
    """Makes the real window, on the test's data folder unless given another."""
    windows = []

    def open_(folder=None, source=None, size=(1366, 768)):
        services = Services(source, folder=folder)
        services.voice = HeardVoice()
        windows.append(window := MainWindow(services))
        window.resize(*size)
        with qtbot.waitActive(window):
            window.show()
        return window

    yield open_
    for window in windows:
        with closing(window.services):
            window.patient.stop()
            window.hide()
            window.deleteLater()
    qtbot.wait(1)


@pytest.fixture
def patient_window(open_window):
    """The window of someone who has been through the first run."""
    window = open_window()
    window.services.choose_person(window.services.store.add_person(Patient(name="Demo patient")).id)
    window.services.change_settings(welcomed=True)
    window.patient.show_page("home")
    return window


class DrawnPatient(LiveSource):
    """A camera, and the drawn patient in front of it, who waits in the start position until a set begins.

    Each frame is made when it is asked for, so a session runs as fast as the machine allows and none is dropped.
    """

    def __init__(self, live, performances, fps=10):
        self._live, self._performances, self._fps = live, performances, fps
        self._now_s, self._acted_s, self._picture = 0.0, 0.0, (None, None)
        self._performance = next(iter(performances.values()))
        super().__init__()

    def _read(self):
        self._state = SourceState.RUNNING

    def next_frame(self, timeout_s):
        view = self._live.view
        shown = view.demonstrator
        wanted = self._performances.get((shown.exercise.id, shown.side)) if shown else None
        if wanted and wanted is not self._performance:
            self._performance, self._acted_s = wanted, 0.0
        moving = view.stage in ("exercise", "test", "watching") or 0 < self._acted_s < self._performance.duration_s
        step_s = 1 / self._fps if moving or view.stage in ("setup", "countdown") else 0.5
        self._now_s += step_s
        self._acted_s = min(self._acted_s + step_s * moving, self._performance.duration_s)
        if self._picture[0] != (moment := (self._performance, self._acted_s)):
            self._picture = (moment, draw(*moment))
        return Frame(self._now_s, self._picture[1], time.perf_counter())


@pytest.fixture
def act(monkeypatch):
    """`act(live_screen, {(exercise id, side): Performance})` puts the drawn patient in front of the camera."""

    def act_(live, performances, fps=10):
        monkeypatch.setattr(capture, "open_source", lambda _source: DrawnPatient(live, performances, fps))

    return act_
