"""Teaching: demonstrations in; an exercise, and anything the teacher should know about it, out."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError

from kinecoach.body.recording import Recording
from kinecoach.errors import InputError
from kinecoach.exercise.format import Exercise, Name
from kinecoach.teaching.demonstrations import Demonstration
from kinecoach.teaching.drafting import draft
from kinecoach.teaching.template import average, samples_of
from kinecoach.teaching.tolerances import calibrated
from kinecoach.wording import _


@dataclass(frozen=True, slots=True)
class ShownMistake:
    name: str
    advice: str
    recordings: Sequence[Recording]


@dataclass(frozen=True, slots=True)
class Lesson:
    exercise: Exercise
    warnings: tuple[str, ...]


def teach(demonstrations: Sequence[Demonstration], name: str, mistakes: Sequence[ShownMistake] = ()) -> Lesson:
    samples = samples_of(demonstrations)
    template = average(samples) if samples else None
    if template is None or not template.drivers:
        raise InputError(_("No repetition was found. Show the whole movement, out and back, in full view."))
    exercise = calibrated(draft(name, template, samples, demonstrations), samples)
    return Lesson(exercise, ())
