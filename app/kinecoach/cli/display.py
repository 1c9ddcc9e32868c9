"""Whether a window can be shown. Qt aborts the whole process when it cannot, so this is asked first."""

import ctypes
import os
import sys
from importlib import import_module

from kinecoach.errors import InputError
from kinecoach.wording import _


def has_display() -> bool:
    """Raises if there is one, but Qt lacks a system library, which pip cannot install."""
    if sys.platform != "linux":
        return True
    chosen = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("QT_QPA_PLATFORM")
    try:
        if not (chosen or (os.environ.get("DISPLAY") and _x_server_answers())):
            return False
        import_module("PySide6.QtWidgets")
    except (ImportError, OSError) as error:
        raise InputError(_("The window needs a system library: {cause}").format(cause=error)) from error
    return True


def _x_server_answers() -> bool:
    """DISPLAY outlives its server in containers, and in terminals that were left running."""
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: a server restarts when its last client leaves, and Qt would find it gone.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))
