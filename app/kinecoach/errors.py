"""The one error that users are meant to read."""


class InputError(Exception):
    """Bad input. The message is one line that names the file or value, and the cause."""
