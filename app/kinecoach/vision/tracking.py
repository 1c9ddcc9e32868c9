"""From a video file to poses."""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from kinecoach.body.pose import Pose
from kinecoach.body.recording import Recording, load_recording
from kinecoach.errors import InputError
from kinecoach.vision.estimator import open_estimator
from kinecoach.vision.frame import Frame
from kinecoach.vision.video import Video
from kinecoach.wording import _

Progress = Callable[[int, int], None]  # frames done and expected; raise from it to cancel

_FRAMES_AHEAD = 4


def load_input(path: Path, pose_model: Path | None = None, progress: Progress | None = None) -> Recording:
    """The poses of a video or a pose recording."""
    if path.suffix.lower() != ".npz":
        return track_video(path, pose_model, progress)
    recording = load_recording(path)
    if not recording.visibility.any():
        raise _nobody_in(path)
    return recording


def track_video(path: Path, pose_model: Path | None = None, progress: Progress | None = None) -> Recording:
    return Recording.of(pose for _frame, pose in track_frames(path, pose_model, progress))


def track_frames(
    path: Path, pose_model: Path | None = None, progress: Progress | None = None
) -> Iterator[tuple[Frame, Pose]]:
    """Every frame with its pose. Raises after the last one if nobody was in any."""
    anybody = False
    with (
        Video(path) as video,
        closing(_decode_ahead(video)) as frames,
        closing(open_estimator(pose_model)) as estimator,
    ):
        for done, frame in enumerate(frames, start=1):
            pose = estimator.estimate(frame.picture, frame.time_s)
            anybody = anybody or pose.present
            if progress:
                progress(done, max(done, video.frame_count))
            yield frame, pose
    if not anybody:
        raise _nobody_in(path)


def _decode_ahead(video: Video) -> Generator[Frame, None, None]:
    frames = iter(video)
    with ThreadPoolExecutor(1, "decoder") as decoder:
        ahead = deque(decoder.submit(next, frames, None) for _frame in range(_FRAMES_AHEAD))
        while frame := ahead.popleft().result():
            ahead.append(decoder.submit(next, frames, None))
            yield frame


def _nobody_in(path: Path) -> InputError:
    return InputError(_("{file}: nobody can be seen in it").format(file=path))
