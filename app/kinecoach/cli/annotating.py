"""`assess --overlay`: the video again, with the skeleton, the count and the cues."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from kinecoach.body.recording import Recording
from kinecoach.cli.inputs import is_pose_file
from kinecoach.cli.terminal import progress_bar
from kinecoach.engine.coach import Coach
from kinecoach.exercise.format import Exercise
from kinecoach.exercise.goal import Goal
from kinecoach.figure.overlay import backdrop, overlay
from kinecoach.vision.frame import Frame, Picture, size_of
from kinecoach.vision.video import Video, VideoWriter
from kinecoach.wording import _

_CAPTION_S = 3.0
_PLAIN_PX = 720
_LONGEST_GAP_S = 2.0  # or a day between two poses would be a day of video
_FONT = cv2.FONT_HERSHEY_DUPLEX


def write_overlay(source: Path, recording: Recording, exercise: Exercise | None, goal: Goal, out: Path) -> None:
    """A pose recording is drawn on a plain background, and with no exercise there is only the skeleton."""
    if is_pose_file(source):
        width, height = (2 * max(1, round(side * _PLAIN_PX / max(recording.size) / 2)) for side in recording.size)
        plain = backdrop((width, height))
        times = np.diff(recording.time, prepend=recording.time[0]).clip(max=_LONGEST_GAP_S).cumsum().tolist()
        with VideoWriter(out, (width, height), 30) as writer:
            _annotate((Frame(time_s, plain) for time_s in times), recording, exercise, goal, writer, out.name)
    else:
        with Video(source) as video, VideoWriter(out, video.size, video.fps) as writer:
            _annotate(iter(video), recording, exercise, goal, writer, out.name)


def _annotate(
    frames: Iterator[Frame], poses: Recording, exercise: Exercise | None, goal: Goal, writer: VideoWriter, title: str
) -> None:
    coach = Coach(exercise, goal) if exercise else None
    score, caption, caption_until_s = "-", "", 0.0
    with progress_bar(title) as progress:
        for done, (frame, pose) in enumerate(zip(frames, poses, strict=False), start=1):
            if coach and exercise:
                update = coach.push(pose)
                for repetition in update.repetitions:
                    score = f"{repetition.score.total:.0f}" if repetition.score else "-"
                if said := [cue.text for cue in update.cues if cue.kind != "count"]:
                    caption, caption_until_s = said[-1], frame.time_s + _CAPTION_S
                picture = overlay(frame.picture, update.pose, update.deviations)
                heading = (
                    _("{name}: {held:.0f} s, score {score}")
                    if exercise.kind == "hold"
                    else _("{name}: {count}, score {score}")
                )
                _band(
                    picture,
                    heading.format(name=exercise.name, count=update.count, held=update.held_s, score=score),
                    True,
                )
                if frame.time_s < caption_until_s:
                    _band(picture, caption, False)
            else:
                picture = overlay(frame.picture, pose)
            writer.write(Frame(frame.time_s, picture))
            if progress:
                progress(done, len(poses))


def _band(picture: Picture, text: str, top: bool) -> None:
    width, height = size_of(picture)
    band_px = max(min(width, height) // 11, 1)
    band = picture[:band_px] if top else picture[-band_px:]
    np.floor_divide(band, 4, out=band)
    (text_width, text_height), _baseline = cv2.getTextSize(text, _FONT, 1, 1)
    scale = min(0.45 * band_px / max(text_height, 1), (width - band_px) / max(text_width, 1))
    cv2.putText(band, text, (band_px // 2, band_px * 7 // 10), _FONT, scale, (255, 255, 255), 1, cv2.LINE_AA)
