"""Text for reading from across the room."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from kinecoach.ui.theme import theme

_SMALLEST_PX = 11
_SHRINK = 0.93


class BigText(QWidget):
    """As large as its room allows, up to a share of the window's height. Colours are named as in the theme."""

    def __init__(
        self, name: str, largest: float, *, bold: bool = True, align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignCenter
    ) -> None:
        super().__init__()
        self._largest, self._bold = largest, bold
        self._flags = int(align) | int(Qt.TextFlag.TextWordWrap)
        self._look: tuple[str, str, str | None] = ("", "text", None)
        self._name = name
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def text(self) -> str:
        return self._look[0]

    def show_text(self, text: str, colour: str = "text", ground: str | None = None) -> None:
        if (text, colour, ground) != self._look:
            self._look = (text, colour, ground)
            self.setAccessibleName(f"{self._name}: {text}" if text else self._name)
            self.update()

    def fitting_font(self) -> QFont:
        font, room = QFont(self.font()), self._room()
        font.setBold(self._bold)
        size_px = self._largest * self.window().height()
        while True:
            font.setPixelSize(max(round(size_px), _SMALLEST_PX))
            needed: QSize = QFontMetrics(font).boundingRect(room, self._flags, self.text()).size()
            if size_px <= _SMALLEST_PX or (needed.width() <= room.width() and needed.height() <= room.height()):
                return font
            size_px *= _SHRINK

    def paintEvent(self, event: QPaintEvent) -> None:
        text, colour, ground = self._look
        with QPainter(self) as painter:
            if ground:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(getattr(theme.colours, ground)))
                painter.drawRoundedRect(self.rect(), theme.px(0.9), theme.px(0.9))
            painter.setPen(QColor(getattr(theme.colours, colour)))
            painter.setFont(self.fitting_font())
            painter.drawText(self._room(), self._flags, text)

    def _room(self) -> QRect:
        margin = theme.px(1) if self._look[2] else 0
        return self.rect().adjusted(margin, 0, -margin, 0)
