import io

import pytest
import xlsxwriter

from socialminer.sources.files.reader import ReadOptions, read_file


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    def save(content):
        path = tmp_path_factory.mktemp("file") / "export"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(scope="session")
def read(saved):
    return lambda content, **options: list(read_file(saved(content), ReadOptions(**options)))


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
