"""Just start moving: the exercise is recognised, and then coached from the repetition that named it."""

from collections.abc import Sequence
from dataclasses import replace

from kinecoach.body.measuring import Gauge
from kinecoach.body.pose import Pose
from kinecoach.engine.phrases import wrong_exercise
from kinecoach.engine.recognition import Recogniser
from kinecoach.exercise.goal import Goal, Limit
from kinecoach.exercise.library import built_in, built_ins
from kinecoach.session.asking import buttons
from kinecoach.session.coaching import Sight
from kinecoach.session.plan import SetPlan, practice_set
from kinecoach.session.room import Room, Scene
from kinecoach.session.view import Stage, View
from kinecoach.session.watching import AWAY_AFTER_S, Watch
from kinecoach.wording import _

_LOOK_BACK_S = 12.0
_PUZZLED_S = 25.0
_STALLED_S = 3.0  # an exercise that is still counting is never taken for another


def move_freely(room: Room, limits: Sequence[Limit]) -> Scene[None]:
    invitation = _("Start any exercise, and I will work out which it is.")
    choices = buttons({"stop": _("Finish now")})
    gauge, recogniser, sight = Gauge(), Recogniser(), Sight(room)
    watch: Watch | None = None
    item, worked_s = 0, 0.0
    spoken_for = room.poses[-1].time if room.poses else float("-inf")  # poses until then are not counted again
    room.any_movement = True
    room.narrator.cut_in(invitation)
    try:
        while True:
            stage: Stage = "away" if room.unseen_s > AWAY_AFTER_S else "watching"
            view = watch.view(worked_s) if watch else View(stage, _("Just start moving"), caption=invitation)
            yield sight.on(replace(view, choices=choices))
            if watch is None and worked_s < _PUZZLED_S <= worked_s + room.elapsed_s:
                invitation = _("I have not recognised an exercise. You can finish, and choose it from the list.")
                room.narrator.say(invitation, kind="setup")
            worked_s += room.elapsed_s
            if room.resumed:
                watch = watch and _watch(room, watch.plan)
                room.narrator.cut_in(_("Carry on when you are ready."))
            if ((watch and watch.look()) or room.resumed) and room.poses:
                spoken_for = room.poses[-1].time
            if not room.pose or not (named := recogniser.push(gauge.read(room.pose))):
                continue
            if watch is None or (named != watch.plan.exercise.id and watch.idle_s > _STALLED_S):
                _put_down(room, watch)
                plan = practice_set(built_in(named), Goal(limits=tuple(limits)), item)
                watch = _take_up(room, plan, max(spoken_for, room.pose.time - _LOOK_BACK_S))
                item, worked_s = item + 1, 0.0
                if plan.key in room.ledger.tallies:
                    spoken_for = room.pose.time
    finally:
        _put_down(room, watch)


def _take_up(room: Room, plan: SetPlan, since_s: float) -> Watch:
    room.exercise, room.set = plan.exercise, plan.key
    room.narrator.cut_in(plan.exercise.name, kind="setup")
    watch = _watch(room, plan, room.poses_since(since_s))
    if count := room.ledger.tally(plan.key).count:
        room.narrator.count(str(count))
    return watch


def _watch(room: Room, plan: SetPlan, already: Sequence[Pose] = ()) -> Watch:
    """Here no exercise is the wrong one."""
    return Watch(room, plan, already, unsaid={wrong_exercise(other, plan.exercise) for other in built_ins()})


def _put_down(room: Room, watch: Watch | None) -> None:
    if watch:
        watch.finish()
        if watch.plan.key in room.ledger.tallies:
            room.ledger.end_set(watch.plan.key)
