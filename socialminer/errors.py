"""The root of the errors that are meant for users."""


class UserError(Exception):
    """Something the user can put right. Its message is one plain sentence, shown as it is, without a traceback."""
