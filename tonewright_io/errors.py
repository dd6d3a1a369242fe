"""The error for input that a user can mend."""


class InputError(ValueError):
    """Its message names the file, the row and the fix. The command line shows no traceback."""
