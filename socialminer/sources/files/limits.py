"""How large a file may be, and the ways in which one is refused."""

from socialminer.errors import UserError

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 1024 * MEGABYTE
MAX_UNPACKED_BYTES = 1024 * MEGABYTE
MAX_PACKED_FILES = 2_000
MAX_NESTING = 3  # A workbook in a zip in a zip.
MAX_XML_DEPTH = 100
MAX_ROWS = 5_000_000
MAX_LINES = 30_000_000  # Empty ones, and those inside cells, included.
MAX_COLUMNS = 2_000
MAX_CELL_CHARACTERS = 2_000_000
MAX_DAMAGED_ROWS = 1_000
HEADER_SEARCH_ROWS = 20
JUDGED_ROWS = 1_000  # From which the contents of columns are judged.


class NoArticles(UserError):
    """A file or sheet holds something else. Beside others that hold articles, it is only reported."""


class Empty(NoArticles):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is empty.")


class AmbiguousDates(UserError):
    """No row tells whether the day, the month or the year comes first."""

    def __init__(self, question: str, example: str, row: int, orders: str = "dmy or mdy") -> None:
        super().__init__(f"{question} “{example}” in row {row} (--date-order {orders}).")
        self.example = example


def long_cell(name: str, row: int) -> UserError:
    return UserError(f"Row {row} of {name} has a cell of more than {MAX_CELL_CHARACTERS:,} characters: shorten it.")
