"""A session's choices, as a row of large buttons."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from kinecoach.session.view import Choice, View
from kinecoach.ui.theme import theme
from kinecoach.ui.widgets import Button, clear, restyle

_ACROSS = 3


class Choices(QWidget):
    """The session moves the highlight, so the buttons take no focus: keys and gestures then always agree."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[str, Button] = {}
        self._shown: tuple[tuple[Choice, ...], bool] = ((), False)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(theme.px(0.6))

    def show_view(self, view: View, *, large: bool) -> None:
        if (view.choices, large) != self._shown:
            self._shown = (view.choices, large)
            self._build(view.choices, large, _ACROSS if large and view.stage != "pain" else len(view.choices))
        for key, button in self.buttons.items():
            restyle(button, "highlighted", key == view.highlighted)

    def _build(self, choices: tuple[Choice, ...], large: bool, across: int) -> None:
        clear(self._grid)
        self.buttons = {}
        for place, choice in enumerate(choices):
            kind = "danger" if choice.key == "hurt" else "plain"
            button = Button(choice.label, partial(self.chosen.emit, choice.key), kind, large=large)
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self.buttons[choice.key] = button
            self._grid.addWidget(button, *divmod(place, across))
