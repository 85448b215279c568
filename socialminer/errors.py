"""The root of the errors that are meant for users."""

from collections.abc import Iterator
from contextlib import contextmanager


class UserError(Exception):
    """Something the user can put right. Its message is one plain sentence, shown as it is, without a traceback.

    `field` names the input at fault, so that a form can show the message beside it.
    """

    field = ""

    def __init__(self, *args: object, field: str = "") -> None:
        super().__init__(*args)
        if field:
            self.field = field


@contextmanager
def about_field(name: str) -> Iterator[None]:
    """A UserError from inside is about this input, unless it names another."""
    try:
        yield
    except UserError as error:
        error.field = error.field or name
        raise
