"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from kinecoach.wording import _

AsJson = Annotated[bool, typer.Option("--json", help=_("Print JSON, one line for each result."))]
PoseModel = Annotated[
    Path | None,
    typer.Option(metavar="FILE.task", help=_("Run this model on MediaPipe's own runtime (needs the mediapipe extra).")),
]
