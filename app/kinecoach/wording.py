"""Translation of everything shown or spoken, by gettext."""

import gettext

from kinecoach.resources import ASSETS

_catalogue = gettext.translation("kinecoach", ASSETS / "locale", fallback=True)

_ = _catalogue.gettext
ngettext = _catalogue.ngettext
