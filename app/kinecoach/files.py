"""Writing files so that a crash leaves the old one or the new one, never half of either."""

import os
import tempfile
from pathlib import Path

from kinecoach.errors import InputError
from kinecoach.wording import _


def write_atomically(path: Path, content: bytes) -> None:
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".kinecoach-") as scratch:
            draft = Path(scratch) / "draft"
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        message = _("{file}: cannot be written: {cause}")
        raise InputError(message.format(file=path, cause=error.strerror)) from error
