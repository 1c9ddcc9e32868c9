import os
from contextlib import closing

import pytest

from kinecoach.exercise.programme import Patient
from kinecoach.ui.services import Services
from kinecoach.ui.window import MainWindow
from kinecoach.vision import devices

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
