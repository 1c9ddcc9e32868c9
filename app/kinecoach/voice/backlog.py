"""What is waiting to be said. A cue that comes late is worse than none."""

from kinecoach.session.view import Speech, SpeechKind

STALE_AFTER_S: dict[SpeechKind, float] = {
    "count": 2,
    "praise": 2.5,
    "correction": 3,
    "setup": 6,
    "guidance": 10,
    "safety": 10,
}


def cuts_off(new: Speech, old: Speech) -> bool:
    """Safety interrupts everything, and only newer safety interrupts it."""
    return new.kind == "safety" or (new.interrupts and old.kind != "safety")


class Backlog:
    def __init__(self) -> None:
        self._waiting: list[tuple[Speech, float]] = []

    def add(self, speech: Speech, now_s: float) -> None:
        def replaced(old: Speech) -> bool:
            return cuts_off(speech, old) or old.text == speech.text or old.kind == speech.kind == "count"

        self._waiting = [entry for entry in self._waiting if not replaced(entry[0])]
        self._waiting.append((speech, now_s + STALE_AFTER_S[speech.kind]))

    def fresh(self, now_s: float) -> list[Speech]:
        """In the order to say them."""
        self._waiting = [entry for entry in self._waiting if now_s <= entry[1]]
        return [speech for speech, _stale_at in self._waiting]

    def remove(self, speech: Speech) -> None:
        self._waiting = [entry for entry in self._waiting if entry[0] is not speech]

    def clear(self) -> None:
        self._waiting = []
