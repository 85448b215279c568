import io

import pytest
import xlsxwriter

from socialminer.sources.files.reader import ReadOptions, read_file
from socialminer.sources.records import Remark


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    def save(content):
        path = tmp_path_factory.mktemp("file") / "export"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(scope="session")
def read(saved):
    def rows(content, **options):
        return [row for row in read_file(saved(content), ReadOptions(**options)) if not isinstance(row, Remark)]

    return rows


@pytest.fixture(scope="session")
def remarks(saved):
    def text(content, **options):
        return " ".join(
            row.text for row in read_file(saved(content), ReadOptions(**options)) if isinstance(row, Remark)
        )

    return text


@pytest.fixture(scope="session")
def workbook():
    def build(**sheets):
        file = io.BytesIO()
        with xlsxwriter.Workbook(file, {"in_memory": True, "default_date_format": "dd/mm/yy hh:mm"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return file.getvalue()

    return build
