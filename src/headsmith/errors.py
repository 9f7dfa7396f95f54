"""The one exception that users are meant to see."""


class HeadsmithError(Exception):
    """Something the user can put right. The message gives the cause, then the remedy."""
