"""The example programmes. Their files name built-in exercises, so they never hold a stale copy of one."""

from kinecoach.exercise.documents import read_json, validate
from kinecoach.exercise.library import built_in
from kinecoach.exercise.programme import Programme
from kinecoach.resources import EXERCISES

STARTERS = EXERCISES / "programmes"


def starter_ids() -> list[str]:
    return sorted(path.stem for path in STARTERS.glob("*.json"))


def starter_programmes() -> list[Programme]:
    return [starter_programme(starter_id) for starter_id in starter_ids()]


def starter_programme(starter_id: str) -> Programme:
    path = STARTERS / f"{starter_id}.json"
    outline = read_json(path)
    used = dict.fromkeys(prescription["exercise"] for prescription in outline["prescriptions"])
    return validate(Programme, outline | {"exercises": [built_in(exercise_id) for exercise_id in used]}, path)
