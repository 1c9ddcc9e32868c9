"""Takes BlazePose's files from Google's own wheel, and checks them."""

import hashlib
import subprocess
import sys
import zipfile
from pathlib import Path

MODELS = Path(__file__).resolve().parent
DOWNLOADS = MODELS / "downloads"

RELEASE = "0.10.21"  # the last whose wheel holds the networks
DETECTOR = "mediapipe/modules/pose_detection/pose_detection.tflite"
LANDMARKS = "mediapipe/modules/pose_landmark/pose_landmark_full.tflite"
LICENCE = f"mediapipe-{RELEASE}.dist-info/LICENSE"
SHA256 = {
    LICENCE: "8707eef0533987efc5b155d64761eeb6e20793f50b9bd1a68dad1cf4719d0ed8",
    DETECTOR: "9ba9dd3d42efaaba86b4ff0122b06f29c4122e756b329d89dca1e297fd8f866c",
    LANDMARKS: "e9a5c5cb17f736fafd4c2ec1da3b3d331d6edbe8a0d32395855aeb2cdfd64b9f",
}


def fetch(member: str) -> bytes:
    """One of Google's files. The wheel is only unpacked, so one platform's serves all."""
    pattern = f"mediapipe-{RELEASE}-*.whl"
    if not any(DOWNLOADS.glob(pattern)):
        download = [sys.executable, "-m", "pip", "download", f"mediapipe=={RELEASE}", "--dest", str(DOWNLOADS)]
        options = ["--quiet", "--no-deps", "--only-binary=:all:", "--platform=manylinux_2_28_x86_64"]
        subprocess.run([*download, *options, "--python-version=3.11"], check=True)
    wheel = next(DOWNLOADS.glob(pattern))
    try:
        with zipfile.ZipFile(wheel) as archive:
            content = archive.read(member)
    except (zipfile.BadZipFile, KeyError) as error:
        raise ValueError(f"{wheel} is damaged: delete it and build again") from error
    if hashlib.sha256(content).hexdigest() != SHA256[member]:
        raise ValueError(f"{wheel}: {member} is not the file that Google published")
    return content
