"""A session's choices, as a row of large buttons."""

from collections.abc import Callable
from functools import partial
from math import ceil

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from kinecoach.session.view import Choice, View
from kinecoach.ui.big_text import BigText
from kinecoach.ui.theme import theme
from kinecoach.ui.widgets import Button, clear, restyle, row

_MOST_ACROSS = 4  # of worded answers


class ChoiceButton(Button):
    """Its words fill it. The session moves the highlight, so it takes no focus: keys and gestures always agree."""

    def __init__(self, choice: Choice, action: Callable[[], object], largest: float) -> None:
        super().__init__("", action, "danger" if choice.key == "hurt" else "plain")
        self.choice, self._words = choice, BigText("", largest)
        self.setAccessibleName(choice.label)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        layout = row(self._words)
        layout.setContentsMargins(theme.px(0.7), theme.px(0.3), theme.px(0.7), theme.px(0.3))
        self.setLayout(layout)

    def highlight(self, marked: bool) -> None:
        restyle(self, "highlighted", marked)
        self._words.show_text(self.choice.label, "on_accent" if marked or self.choice.key == "hurt" else "text")


class Choices(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[str, ChoiceButton] = {}
        self.rows = 1
        self._shown: tuple[tuple[Choice, ...], bool] = ((), False)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(theme.px(0.6))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_view(self, view: View, *, large: bool) -> None:
        if (view.choices, large) != self._shown:
            self._shown = (view.choices, large)
            self.rows = max(ceil(len(view.choices) / _MOST_ACROSS), 1) if large and view.stage != "pain" else 1
            self._build(view.choices, 0.09 if view.stage == "pain" else 0.06 if large else 0.032)
        for key, button in self.buttons.items():
            button.highlight(key == view.highlighted)

    def _build(self, choices: tuple[Choice, ...], largest: float) -> None:
        clear(self._grid)
        self.buttons = {each.key: ChoiceButton(each, partial(self.chosen.emit, each.key), largest) for each in choices}
        for place, button in enumerate(self.buttons.values()):
            self._grid.addWidget(button, *divmod(place, ceil(len(choices) / self.rows)))
            button.show()
