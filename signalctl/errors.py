"""Failures that users can act on. The command line prints them in one line, without a traceback."""


class SignalctlError(Exception):
    """Work that was under way has failed."""

    exit_code = 1


class InputError(SignalctlError):
    """A file, key or option is at fault, so trying again cannot help. The message names it and the cause."""

    exit_code = 2
