"""From a cue being chosen to the sound device taking its first samples.

Without a sound device it plays into miniaudio's silent one, which asks for samples on the same schedule.
A real device then adds its own buffer.
"""

import random
import tempfile
import time
from pathlib import Path

import miniaudio
import numpy as np

from kinecoach.session.view import Speech
from kinecoach.voice.loudspeaker import Loudspeaker, SoundError
from kinecoach.voice.speaker import Voice

CUES = 100


def measure(label: str, voice: Voice, loudspeaker: Loudspeaker, texts: list[str]) -> None:
    calls_ms, delays_ms = [], []
    for text in texts:
        voice.hush()
        time.sleep(random.uniform(0.03, 0.05))
        chosen_at = time.perf_counter()
        voice.say(Speech(text))
        calls_ms.append(1000 * (time.perf_counter() - chosen_at))
        while loudspeaker.started_at < chosen_at:
            time.sleep(0.002)
        delays_ms.append(1000 * (loudspeaker.started_at - chosen_at))
    median, worst = np.median(delays_ms), max(delays_ms)
    print(f"{label}: median {median:.0f} ms, worst {worst:.0f} ms; the caller waits {np.median(calls_ms):.2f} ms")


def main() -> None:
    try:
        loudspeaker = Loudspeaker()
    except SoundError:
        print("No sound device: using the silent one.")
        loudspeaker = Loudspeaker([miniaudio.Backend.NULL])
    with tempfile.TemporaryDirectory() as folder:
        voice = Voice(Path(folder), loudspeaker=lambda: loudspeaker)
        while not voice.voices:
            if notice := voice.take_notice():
                raise SystemExit(notice)
            time.sleep(0.01)
        texts = [f"Keep your knees over your toes, {number}" for number in range(CUES)]
        measure("Not rendered ahead", voice, loudspeaker, texts)
        measure("Rendered ahead", voice, loudspeaker, texts)
        voice.close()


if __name__ == "__main__":
    main()
