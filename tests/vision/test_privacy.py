"""Runs the real program with no network, and reads every call that any of its processes makes.

KINECOACH_TEST_COMMAND points it at another build, and KINECOACH_TEST_POSE_MODEL adds `--pose-model`.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

COMMAND = shlex.split(os.environ.get("KINECOACH_TEST_COMMAND", "")) or [sys.executable, "-m", "kinecoach"]
POSE_MODEL = ["--pose-model", model] if (model := os.environ.get("KINECOACH_TEST_POSE_MODEL")) else []
NO_NETWORK = ["unshare", "--map-root-user", "--net"]
STRACE = ["strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=%network,execve,?open,openat,?creat"]

NETWORK = re.compile(r"AF_INET|AF_PACKET|/etc/(resolv\.conf|hosts|host\.conf|gai\.conf)\b|systemd/resolve")
WRITTEN = re.compile(r'(?:open(?:at)?\([^"]*"([^"]+)", [A-Z_|]*O_(?:WRONLY|RDWR|CREAT)|creat\("([^"]+)")')
PICTURE_NAME = re.compile(r"\.(png|jpe?g|bmp|gif|ppm|tiff?|webp|mp4|mov|avi|webm|mkv|npy|raw)$", re.IGNORECASE)
PICTURE_CONTENT = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff[\xe0\xe1]\x00|RIFF....(AVI |WEBP)|ftyp(isom|mp4|qt)", re.DOTALL
)
# Outside its own two folders, only the system's libraries write, and only their caches and locks.
LIBRARIES_OWN = re.compile(r"^/dev/|^/proc/|fontconfig|/pulse|matplotlib")


class Watched:
    def __init__(self, folder, command):
        self.user, self.scratch, self.trace = folder / "user", folder / "tmp", folder / "trace"
        self.data = self.user / "kinecoach"
        for each in (self.user, self.scratch):
            each.mkdir(0o700)
        self.trace.touch()
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": self.user,
            "KINECOACH_HOME": self.data,
            "TMPDIR": self.scratch,
            "XDG_RUNTIME_DIR": self.scratch,
            "PULSE_SERVER": f"unix:{self.scratch}/no-sound",
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.scratch}/no-bus",
            "QT_QPA_PLATFORM": "offscreen",
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        self.process = psutil.Popen([*NO_NETWORK, *STRACE, "-o", self.trace, *command], env=environment, cwd=self.user)

    def calls(self):
        return self.trace.read_text()

    def leaks(self):
        calls = self.calls()
        written = {self.user / (opened or created) for opened, created in WRITTEN.findall(calls)}
        left = [file for folder in (self.user, self.scratch) for file in folder.rglob("*") if file.is_file()]
        elsewhere = [file for file in written if not any(map(file.is_relative_to, (self.data, self.scratch)))]
        found = {
            "network": [line for line in calls.splitlines() if NETWORK.search(line)],
            "picture": [file for file in written if PICTURE_NAME.search(file.name)]
            + [file for file in left if PICTURE_CONTENT.search(file.read_bytes())],
            "stray file": [file for file in elsewhere if not LIBRARIES_OWN.search(str(file))],
            "identifier": [file for file in written if re.search("telemetry|device.?id|microsoft", str(file), re.I)],
        }
        return {kind: evidence for kind, evidence in found.items() if evidence}

    def stop(self):
        if self.process.poll() is None:
            for process in (*self.process.children(recursive=True), self.process):
                process.kill()
            self.process.wait()


@pytest.fixture
def watch(tmp_path_factory):
    tools = all(map(shutil.which, ("unshare", "strace")))
    if not tools or subprocess.run([*NO_NETWORK, *STRACE, "true"], capture_output=True).returncode:
        pytest.skip("needs Linux, strace, and leave to make a network namespace")
    started = []

    def start(*command):
        started.append(Watched(tmp_path_factory.mktemp("watched"), command))
        return started[-1]

    yield start
    for watched in started:
        watched.stop()


def test_the_watch_sees_each_kind_of_leak_in_a_child_process(watch):
    leak = "import socket; socket.socket().close(); open('deviceid', 'wb').write(b'\\x89PNG\\r\\n')"
    watched = watch(sys.executable, "-c", f"import subprocess, sys; subprocess.run([sys.executable, '-c', {leak!r}])")
    assert watched.process.wait(300) == 0
    assert set(watched.leaks()) == {"network", "picture", "stray file", "identifier"}


def test_the_demo_leaks_nothing(watch):
    watched = watch(*COMMAND, "demo", "--headless", "--save", *POSE_MODEL)
    assert watched.process.wait(600) == 0
    assert (watched.data / "records.db").exists()
    assert watched.leaks() == {}


def test_the_window_leaks_nothing_while_it_coaches_and_speaks(watch, clip, performance):
    watched = watch(*COMMAND, "--source", clip, "--exercise", performance.exercise.id, *POSE_MODEL)
    under_way = [clip.name, Path(POSE_MODEL[1]).name if POSE_MODEL else "pose_landmarks.onnx"]
    under_way += [".wav"] if shutil.which("espeak-ng") else []
    deadline = time.monotonic() + 300
    while not all(f'{sign}", O_' in watched.calls() for sign in under_way):
        assert watched.process.poll() is None and time.monotonic() < deadline
        time.sleep(0.2)
    time.sleep(performance.duration_s + 1)
    watched.process.children()[0].terminate()
    assert watched.process.wait(300) == 0
    assert watched.leaks() == {}
