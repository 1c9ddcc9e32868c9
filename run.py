"""Sets up whatever is missing, then runs Kinecoach. Needs nothing but Python.

python run.py [ARGS]    kinecoach ARGS
python run.py test      lint, types and tests
"""

from __future__ import annotations

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHONS = ((3, 13), (3, 12), (3, 11))
CONVERTER = ("blazepose", "calibration", "download", "onnx_graph", "quantise", "refine", "tflite_to_onnx")
RECIPE = ("pyproject.toml", "constraints.txt", "hatch_build.py", *(f"models/{name}.py" for name in CONVERTER))
BUILT = ("models/pose_detector.onnx", "models/pose_landmarks.onnx")
CHECKS = ("ruff check", "ruff format --check", "lint-imports", "mypy", "pytest --numprocesses=auto")


def main(arguments: list[str]) -> int:
    testing = arguments[:1] == ["test"]
    display = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
    try:
        if sys.platform == "linux":
            install_system_packages(testing, window=testing or (display and not arguments))
        install_kinecoach("test" if testing else "")
    except subprocess.CalledProcessError as error:
        sys.exit(f"Setting up stopped, for the reason above, at: {' '.join(map(str, error.cmd))}")
    if testing:
        return max([check(command) for command in CHECKS])
    command = [str(PROGRAMS / "kinecoach"), *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    return subprocess.call(command)


def system_packages(*groups: str) -> dict[str, str]:
    """Debian's packages in those groups, each with the library, program or path that shows it is there."""
    lines = (ROOT / "packaging" / "debian-packages.txt").read_text().splitlines()
    rows = (line.split() for line in lines if line and not line.startswith("#"))
    return {package: sign for group, package, sign in rows if group in groups}


def install_system_packages(testing: bool, window: bool) -> None:
    wanted = system_packages("window", "extras", "tests" if testing else "")
    missing = [package for package, sign in wanted.items() if not is_installed(sign)]
    essential = set(system_packages("window" if window else ""))
    if not shutil.which("pip", path=PROGRAMS) and find_spec("ensurepip") is None:
        missing.append(f"python3.{sys.version_info.minor}-venv")
        essential.add(missing[-1])
    if not missing:
        return
    if not shutil.which("apt-get"):
        say(f"Install your system's equivalents of these Debian packages: {' '.join(missing)}")
    elif os.geteuid() == 0:
        say("Installing system libraries.")
        os.environ["DEBIAN_FRONTEND"] = "noninteractive"
        subprocess.run(["apt-get", "-qq", "update"], stdout=sys.stderr, check=False)  # stale lists may still serve
        set_up("apt-get", "-qq", "install", "--yes", "--no-install-recommends", *missing)
        return
    else:
        say("Some system packages are missing. To install them:")
        say(f"    sudo apt-get update && sudo apt-get install {' '.join(missing)}")
    if essential.intersection(missing):
        sys.exit("Then run this again.")


def is_installed(sign: str) -> bool:
    if ".so" not in sign:
        return bool(shutil.which(sign)) or (sign.startswith("/") and Path(sign).exists())
    try:
        ctypes.CDLL(sign)
    except OSError:
        return False
    return True


def install_kinecoach(extra: str) -> None:
    recipe = hashlib.sha256(b"".join([bytes(ROOT), *((ROOT / name).read_bytes() for name in RECIPE)])).hexdigest()
    stamp = VENV / f"installed-{extra or 'app'}"
    if stamp.exists() and stamp.read_text() == recipe and all((ROOT / name).exists() for name in BUILT):
        return
    say("Setting up Kinecoach in .venv. The first time takes a few minutes.")
    if not shutil.which("pip", path=PROGRAMS):
        set_up(supported_python(), "-m", "venv", VENV)
    pip = [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    set_up(*pip, "--constraint", "constraints.txt", "--editable", f".[{extra}]" if extra else ".")
    for done in {stamp, VENV / "installed-app"}:
        done.write_text(recipe)


def supported_python() -> str:
    if sys.version_info[:2] in PYTHONS:
        return sys.executable
    others = (shutil.which(f"python{major}.{minor}") for major, minor in PYTHONS)
    return next(filter(None, others), None) or sys.exit("Kinecoach needs Python 3.11, 3.12 or 3.13.")


def set_up(*command: str | Path) -> None:
    subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=True)


def check(command: str) -> bool:
    """Whether it failed."""
    say(f"\n{command}")
    program, *options = command.split()
    return subprocess.call([PROGRAMS / program, *options], cwd=ROOT) != 0


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    sys.exit(int(main(sys.argv[1:])))
