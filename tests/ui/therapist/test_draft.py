import random

import pytest

from kinecoach.exercise.library import built_in
from kinecoach.ui.therapist.draft import Draft


def test_one_gesture_is_undone_at_once():
    draft = Draft(built_in("squat"))
    for name in ("D", "De", "Deep"):
        draft.at("name").set(name, gradually=True)
    draft.at("measures", "trunk_lean", "tolerance_deg").set(33)
    draft.undo()
    assert (draft.value.name, draft.value.measures) == ("Deep", built_in("squat").measures)
    draft.undo()
    assert draft.value == built_in("squat")
    assert not draft.can_undo
    assert not draft.unsaved


def test_typing_on_after_a_save_can_be_undone_back_to_it():
    draft = Draft({"name": "a"})
    draft.at("name").set("ab", gradually=True)
    draft.mark_saved()
    draft.at("name").set("abc", gradually=True)
    assert draft.unsaved
    draft.undo()
    assert draft.value == {"name": "ab"}
    assert not draft.unsaved


def test_none_takes_an_entry_out():
    draft = Draft({"steps": ("a", "b"), "cue": "c"})
    draft.at("steps", 0).set(None)
    draft.at("cue").set(None)
    assert draft.value == {"steps": ("b",)}
    assert draft.at("steps", 5, "name").value is None


@pytest.mark.parametrize("seed", range(5))
def test_undo_and_redo_agree_with_two_plain_stacks(seed):
    chance, draft, done, undone = random.Random(seed), Draft(0), [0], []
    for value in range(1, 200):
        step = chance.choice(("change", "undo", "redo"))
        if step == "change":
            draft.change(value)
            done, undone = [*done, value], []
        else:
            getattr(draft, step)()
            if step == "undo" and len(done) > 1:
                undone.append(done.pop())
            elif step == "redo" and undone:
                done.append(undone.pop())
        assert (draft.value, draft.can_undo, draft.can_redo) == (done[-1], len(done) > 1, bool(undone))
