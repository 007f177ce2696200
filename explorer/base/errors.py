"""The one error that users are meant to see."""


class InputError(ValueError):
    """A table, setting or saved file cannot be used. The text names the cause and the next step."""
