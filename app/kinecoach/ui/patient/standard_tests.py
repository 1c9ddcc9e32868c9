"""The three standard tests, each with its latest results."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLayout

from kinecoach.exercise.goal import Goal
from kinecoach.exercise.library import built_in
from kinecoach.exercise.programme import TEST_EXERCISES, TEST_NAMES, StandardTest
from kinecoach.records.describing import long_date, outcome_of, with_side
from kinecoach.records.progress import TestPoint, test_history
from kinecoach.ui.demonstrator import Thumbnail
from kinecoach.ui.patient import sessions
from kinecoach.ui.theme import theme
from kinecoach.ui.widgets import Button, Card, Label, Page, Part, column, fill, row, stretched
from kinecoach.wording import _

if TYPE_CHECKING:
    from kinecoach.ui.patient.side import PatientSide

_LATEST = 4
_ABOUT: dict[StandardTest, str] = {
    "chair-stand": _("How many times can you stand up from a chair in 30 seconds?"),
    "five-times-sit-to-stand": _("How long do you take to stand up and sit down five times?"),
    "single-leg-stance": _("How long can you stand on each leg? The best of three tries counts."),
}


class TestsPage(Page):
    def __init__(self, side: "PatientSide") -> None:
        super().__init__(_("Tests"), _("Have someone with you, and something steady within reach."))
        history = test_history(side.services.store, side.person.id)
        cards = []
        for test, name in TEST_NAMES.items():
            start = Button(_("Start test"), partial(sessions.take_test, side, test), "primary")
            start.setAccessibleName(_("Start: {test}").format(test=name))
            latest = [point for point in reversed(history) if point.outcome.test == test][:_LATEST]
            results: list[Part] = [_result(point) for point in latest]
            picture = Thumbnail(built_in(TEST_EXERCISES[test]), Goal())
            about = stretched(row(picture, Label(_ABOUT[test])), 0, 1)
            about.addStrut(theme.px(7.5))
            cards.append(
                Card(Label(name, "strong"), about, start, *results or [Label(_("Not taken yet"), "muted")], None)
            )
        fill(self.body, stretched(row(*cards, gap=1), 1, 1, 1))
        fill(self.footer, Label(_("Progress shows every result as a chart."), "muted"))


def _result(point: TestPoint) -> QLayout:
    outcome = with_side(outcome_of(point.outcome), point.outcome.side)
    return column(Label(outcome, "strong"), Label(long_date(point.day), "muted"), gap=0)
