"""What the alignment LSTM learns from: one side's signals, frame by frame, with the true phase."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kinecoach.body.measuring import Gauge, Reading
from kinecoach.body.pose import Array
from kinecoach.body.recording import Recording
from kinecoach.engine.alignment import Aligner
from kinecoach.engine.evidence import BACK, OUT, REST, RETURNED, TOP
from kinecoach.exercise.format import Exercise
from kinecoach.exercise.reference import Reference

UNKNOWN = -1


@dataclass(frozen=True, slots=True, eq=False)
class Stream:
    inputs: Array  # (frames, signals)
    phases: Array  # a phase of the HMM, or UNKNOWN
    foreign: Array  # 1 where something else is being done, 0 where the exercise is, or UNKNOWN
    sources: frozenset[str]  # the people and exercises in it


@dataclass(frozen=True, slots=True, eq=False)
class Followed:
    side: str
    time: Array
    progress: Array
    inputs: Array


def measured(recording: Recording) -> list[Reading]:
    gauge = Gauge()
    return [gauge.read(pose) for pose in recording]


def followed(readings: Sequence[Reading], exercise: Exercise) -> Iterator[Followed]:
    """The frames on which the LSTM would be stepped, for each side."""
    for side in ("left", "right") if exercise.one_sided else ("both",):
        aligner, rows = Aligner(Reference(exercise, side), network=None), []
        for reading in readings:
            aligner.inputs = []
            aligner.push(reading)
            if aligner.inputs:
                rows.append([reading.pose.time, aligner.progress, *aligner.inputs])
        if len(rows) > 10:
            table = np.array(rows, np.float32)
            yield Followed(side, table[:, 0], table[:, 1], table[:, 2:])


def phases_of(height: Array) -> Array:
    """The phases of one repetition, from its true height between 0 and 1."""
    frames, crest = np.arange(len(height)), int(height.argmax())
    begun = np.maximum.accumulate(height > 0.15)
    last_up = np.flatnonzero(height >= 0.8 * height[crest])[-1]
    over = np.maximum.accumulate((frames > last_up) & (height < 1 - RETURNED))
    first_up = np.flatnonzero(height >= 0.92 * height[crest])[0]
    return np.select([~begun | over, frames > last_up, frames >= first_up], [REST, BACK, TOP], OUT)


def doing_it(side: Followed, phases: Array, sources: set[str]) -> Stream:
    return Stream(side.inputs, phases, np.where(phases > REST, 0, UNKNOWN), frozenset(sources))


def doing_else(side: Followed, sources: set[str]) -> Stream:
    """Only movement can be foreign: stillness is the same in every exercise."""
    stirred = side.progress - np.quantile(side.progress, 0.1) > 0.12
    return Stream(side.inputs, np.full(len(stirred), UNKNOWN), np.where(stirred, 1, UNKNOWN), frozenset(sources))
