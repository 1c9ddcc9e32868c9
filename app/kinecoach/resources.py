"""Where the models, exercises and assets are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries them inside the package; a checkout keeps them beside app/.
_ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parents[1]

MODELS = _ROOT / "models"
EXERCISES = _ROOT / "exercises"
ASSETS = _ROOT / "assets"
