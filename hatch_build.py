"""Every wheel, editable ones too, gets the pose networks: see models/blazepose.py."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

DATA = ("models/*.onnx", "models/*.json", "models/**/*.md", "models/*.txt", "exercises/**/*", "assets/**/*")


class PoseNetworks(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        subprocess.run([sys.executable, root / "models" / "blazepose.py"], check=True)
        if version != "editable":  # which reads them from the checkout
            files = (file for pattern in DATA for file in sorted(root.glob(pattern)) if file.is_file())
            carried = {str(file): f"kinecoach/data/{file.relative_to(root).as_posix()}" for file in files}
            build_data["force_include"].update(carried)
