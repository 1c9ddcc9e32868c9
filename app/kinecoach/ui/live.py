"""A session on screen. It draws the session's view and passes on keys; it decides nothing."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QKeyEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from kinecoach.session.session import Session
from kinecoach.session.view import View
from kinecoach.ui.big_text import BigText
from kinecoach.ui.camera_view import CameraView
from kinecoach.ui.capture import Sighting
from kinecoach.ui.choices import Choices
from kinecoach.ui.demonstrator import DemonstratorView
from kinecoach.ui.runner import Keep, Runner
from kinecoach.ui.services import Services
from kinecoach.ui.source_choice import SourceChoice
from kinecoach.ui.theme import theme
from kinecoach.ui.trace import Trace
from kinecoach.ui.widgets import Card, column, named, panel, restyle, row, stretched, tell
from kinecoach.vision.live import LiveSource
from kinecoach.wording import _

_Key = Qt.Key
# A presentation clicker sends Page Down and Page Up, and a full stop or B for its blank-screen button.
_COMMANDS: dict[int, str] = {
    key: command
    for command, keys in {
        "press": (_Key.Key_Space, _Key.Key_Return, _Key.Key_Enter, _Key.Key_PageDown),
        "hurt": (_Key.Key_PageUp, _Key.Key_H),
        "pause": (_Key.Key_Escape, _Key.Key_Period, _Key.Key_B),
        "next": (_Key.Key_Right, _Key.Key_Down, _Key.Key_Tab),
        "previous": (_Key.Key_Left, _Key.Key_Up, _Key.Key_Backtab),
    }.items()
    for key in keys
}
_UNDER_WAY = ("demonstration", "setup", "countdown", "exercise", "test", "rest", "watching", "away")
_CAPTION_COLOURS = {
    "safety": ("on_accent", "danger"),
    "correction": ("text", "warning_tint"),
    "praise": ("text", "accent_tint"),
}
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class LiveScreen(QWidget):
    finished = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__(accessibleName=_("Your session"))
        self.setObjectName("patient")
        self._services = services
        self.runner: Runner | None = None
        self.view = View("finished")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

        self.title = BigText(_("Exercise"), 0.065, align=_LEFT)
        self.detail = BigText(_("Set"), 0.045, bold=False, align=_RIGHT)
        self.question = BigText(_("Question"), 0.1, align=_LEFT)
        self.lines = BigText(_("Instructions"), 0.06, bold=False, align=_LEFT)
        self.figure = BigText(_("Count"), 0.26)
        self.figure_note = BigText(_("Of"), 0.055, bold=False)
        self.score = BigText(_("Last score"), 0.06)
        self.caption = BigText(_("Coach"), 0.14)
        self.camera, self.demonstrator, self.trace = CameraView(services), DemonstratorView(), Trace()
        self.choices, self._source = Choices(), SourceChoice(services)
        self._progress = named(QProgressBar(), _("How far through the session"))
        self._hand = named(QProgressBar(), _("Raised hand"))
        self._hand.setObjectName("hand")
        self._shares: tuple[tuple[int, ...], ...] = ()
        self._lay_out()
        self.choices.chosen.connect(self.command)
        self._source.changed.connect(self._change_source)
        self._source.activated.connect(lambda: self.setFocus())

    def run(
        self,
        session: Session,
        keep: Keep | None = None,
        source: LiveSource | None = None,
        after_video: Callable[[], None] | None = None,
    ) -> None:
        """`keep` is given the results as they come. `source` stands in for the chosen camera.

        The end of a video brings the summary, unless `after_video` says what else.
        """
        self.stop()
        self.runner = Runner(self._services, session, keep)
        self.runner.stepped.connect(self._draw)
        self.runner.camera_trouble.connect(self._show_trouble)
        self.runner.notice.connect(self._show_notice)
        self.runner.video_ended.connect(after_video or self._sum_up)
        self.view, self._own_source = View("finished"), source is not None
        self.trace.reset()
        self.demonstrator.mirrored = self._services.settings.mirror
        self._draw(session.view, None)
        self.runner.watch(source or self._services.source)
        self.setFocus()

    def command(self, key: str) -> None:
        if self.runner:
            self.runner.command(key)

    def stop(self) -> None:
        """End at once, without `finished`. A programme can be resumed."""
        if runner := self.runner:
            self.runner = None
            runner.command("close")
            runner.stop()
            self._services.voice.hush()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        digit = event.text() if event.text().isdecimal() else None
        command = digit or _COMMANDS.get(event.key())
        # A stiff finger holds a key down; that must not answer the next question too.
        if command and not event.isAutoRepeat():
            self.command(command)

    def focusNextPrevChild(self, next: bool) -> bool:
        """Tab moves the highlight, unless another camera is on offer."""
        return self._source.isVisible() and super().focusNextPrevChild(next)

    def _lay_out(self) -> None:
        self.demonstrator.ground = "surface"
        self._heading = panel(stretched(row(self.title, self.detail), 3, 2))
        self._words = panel(stretched(column(self.question, self.lines), 1, 3))
        self._numbers = panel(stretched(column(self.figure, self.figure_note, self.score, gap=0), 7, 2, 2))
        self._side = Card(stretched(row(self.demonstrator, self._numbers), 1, 1), self.trace, margin=0.6)
        stretched(self._side.body, 5, 2)
        self._seen = panel(column(self.camera, self._source))
        self._middle = row(self._words, self._seen, self._side, gap=1)
        self._whole = column(
            self._progress, self._heading, self._middle, self.caption, self.choices, self._hand, gap=0.5
        )
        self._whole.setContentsMargins(theme.px(1.4), theme.px(0.7), theme.px(1.4), theme.px(0.3))
        self.setLayout(self._whole)
        self._source.hide()

    def _draw(self, view: View, sighting: Sighting | None) -> None:
        if self.runner is None:
            return
        if view.stage == "finished":
            self.runner.stop()
            self.runner = None
            self.finished.emit()
            return
        earlier, self.view = self.view, view
        self._write(view)
        self._arrange(view)
        if sighting:
            self.camera.show_sighting(sighting, view)
        if view.update:
            self.trace.add(view.update)
        if shown := view.demonstrator:
            self.demonstrator.stand(shown.exercise, shown.side, shown.goal, shown.at)
        if view.caption and view.caption != earlier.caption and self._services.settings.talk == "silent":
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, view.caption))

    def _arrange(self, view: View) -> None:
        """While they move, their own picture leads; then the demonstrator; and in a question, the words."""
        asking, showing = view.stage not in _UNDER_WAY, view.stage == "demonstration"
        self.choices.show_view(view, large=asking)
        for widget, visible in (
            (self._heading, not asking),
            (self._words, asking or showing),
            (self.question, asking),
            (self.lines, bool(self.lines.text())),
            (self._seen, not showing),
            (self._side, bool(view.figure or view.demonstrator)),
            (self._numbers, bool(view.figure)),
            (self.demonstrator, view.demonstrator is not None),
            (self.trace, view.stage == "exercise" and view.counting == "camera"),
        ):
            if widget.isHidden() == visible:
                widget.setVisible(visible)
        wide = view.pose is None or view.pose.size[0] > 1.5 * view.pose.size[1]
        across = (9, 3, 4) if asking else (5, 0, 4) if showing else (0, 4, 3 if wide else 5)
        down = (0, 0, 48, 6, 6 + 9 * self.choices.rows) if asking else (0, 6, 45, 14, 6)
        if (across, down) != self._shares:
            self._shares = (across, down)
            stretched(self._middle, *across)
            stretched(self._whole, *down)

    def _write(self, view: View) -> None:
        self.title.show_text(view.title)
        self.detail.show_text(view.detail, "muted")
        self.question.show_text(view.title, "danger" if view.stage == "advice" else "text")
        lines = view.lines if view.stage in _UNDER_WAY else (view.detail, *view.lines)
        self.lines.show_text("\n".join(line for line in lines if line))
        self.figure.show_text(view.figure, "accent")
        self.figure_note.show_text(view.figure_note, "muted")
        score = "" if view.last_score is None else _("Score {score}").format(score=round(view.last_score))
        self.score.show_text(score)
        self.caption.show_text(*_caption(view))
        restyle(self._progress, "idle", not view.progress)
        self._progress.setValue(round(100 * view.progress))
        self._hand.setValue(round(100 * view.hand))

    def _show_trouble(self, text: str) -> None:
        self.camera.show_trouble(text)
        if self._source.hasFocus():
            self.setFocus()  # or the clicker would be changing cameras
        self._source.setVisible(bool(text) and not self._own_source)

    def _sum_up(self) -> None:
        self.camera.show_trouble(_("The video has ended."))
        self.command("stop")

    def _show_notice(self, text: str) -> None:
        tell(self, text)

    def _change_source(self) -> None:
        if self.runner:
            self.runner.watch(self._services.source)


def _caption(view: View) -> tuple[str, str, str | None]:
    """Its words, colour and ground. A question is on the screen in full, which leaves room to say how to answer."""
    if view.stage in _UNDER_WAY:
        return view.caption, *_CAPTION_COLOURS.get(view.caption_kind if view.caption else "", ("text", "surface"))
    written = " ".join((view.title, *view.lines, *(choice.label for choice in view.choices)))
    if view.caption.rstrip(".") not in written:
        return view.caption, "danger" if view.caption_kind == "safety" else "text", None
    hint = _("When your answer is marked, wave a raised hand or press the space bar.")
    return hint if view.choices else "", "muted", None
