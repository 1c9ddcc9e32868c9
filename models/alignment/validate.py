"""The corpus's pose suites with the HMM alone, and with LSTMs that met neither the person nor the exercise.

python models/alignment/validate.py ../shared/corpus FOLDER
"""

import argparse
import json
import runpy
from collections import defaultdict
from dataclasses import asdict
from itertools import product
from pathlib import Path

import recorded
import train

from kinecoach.body.recording import load_recording
from kinecoach.engine.assessment import assess
from kinecoach.exercise.format import Exercise
from kinecoach.exercise.library import built_in, built_in_ids
from kinecoach.teaching.demonstrations import find_demonstrations
from kinecoach.teaching.lesson import ShownMistake, teach

SUITES = ("same-person", "other-people", "taught-mistakes", "patients", "patients-built-in")
SUITES += ("wrong-exercise", "similar-exercise")


def folds(corpus: Path, folder: Path) -> dict[str, set[str]]:
    """Four networks, each with half of the people and half of the exercises that it never met."""
    people = sorted({recorded.exercise_and_person(file)[1] for file in recorded.labelled_takes(corpus)})
    patients, healthy = ([each for each in people if each.startswith("s") == wanted] for wanted in (False, True))
    halves_of_people = ({*healthy[:3], *patients[::2]}, {*healthy[3:], *patients[1::2]})
    halves_of_exercises = (set(built_in_ids()[::2]), set(built_in_ids()[1::2]))
    left_out = {
        (folder / f"fold-{number}.onnx").resolve(): unmet | unknown
        for number, (unmet, unknown) in enumerate(product(halves_of_people, halves_of_exercises))
    }
    for network, names in left_out.items():
        if not network.exists():
            train.train(corpus, network, names, cache=folder / "streams.pickle")
    return {str(network): names for network, names in left_out.items()}


def exercise_of(case: dict, corpus: Path) -> Exercise:
    if "teach" not in case:
        return built_in(case["exercise"])
    correct, wrong = ([load_recording(corpus / file) for file in case.get(key, ())] for key in ("teach", "mistakes"))
    return teach(find_demonstrations(correct), "taught", [ShownMistake("mistake", "", wrong)] if wrong else []).exercise


def result(file: Path, exercise: Exercise, network: str | None) -> dict:
    """As much of `assess --json` as the evaluator reads."""
    assessment = assess(load_recording(file), exercise, network=network)
    reps = [asdict(each) | {"score": each.score and each.score.total} for each in assessment.repetitions]
    return {"reps": reps, "cues": [asdict(cue) for cue in assessment.cues]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path, help="for the four networks; any already there are used")
    parser.add_argument("--suite", action="append", choices=SUITES)
    args = parser.parse_args()
    judges = runpy.run_path(str(args.corpus / "evaluate"))["JUDGES"]
    cases = json.loads((args.corpus / "skeleton-cases.json").read_text())
    networks = folds(args.corpus, args.folder)
    for suite in args.suite or SUITES:
        alone, helped = defaultdict(list), defaultdict(list)
        for case in (each for each in cases if each["suite"] == suite):
            exercise = exercise_of(case, args.corpus)
            for truth in case["inputs"]:
                file = args.corpus / truth["file"]
                strange = {recorded.built_in_id(case["group"]), recorded.exercise_and_person(file)[1]}
                (network,) = (each for each, left_out in networks.items() if strange <= left_out)
                alone[case["group"]].append((truth, result(file, exercise, None)))
                helped[case["group"]].append((truth, result(file, exercise, network)))
        for name, groups in (("HMM", alone), ("HMM + LSTM", helped)):
            print(suite, name, {figure: round(value, 3) for figure, value in judges[suite](groups).items()}, flush=True)


if __name__ == "__main__":
    main()
