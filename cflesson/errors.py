"""The one error that the command line reports in a line, without a traceback."""


class CommandError(Exception):
    """A command could not do its job. The message says why, and what to do about it."""
