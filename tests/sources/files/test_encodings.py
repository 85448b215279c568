"""A file is read in the right letters, or its encoding is asked for."""

import pytest

from socialminer.errors import UserError
from tests.sources.files.test_reader import zipped

ENGLISH = "The kettle works well enough\n" * 30


@pytest.mark.parametrize(
    "text",
    [
        "Café Müller’s kettle",
        "La tapa no cierra, y el año pasado se rompió",
        "Não é bom, a tampa está solta",
        "Il bollitore è già rotto, non lo comprerò più",
        "It wasn’t worth £20 – or €5",
    ],
)
def test_windows_1252_needs_no_question(read, remarks, text):
    content = f"text\n{ENGLISH}{text}".encode("cp1252")
    assert read(content)[-1].text == text
    assert "Western European (Windows)" in remarks(content)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Czajnik zepsuł się już po tygodniu"),
        ("cp1250", "Skvělá kvalita a víko se dobře zavírá"),
        ("cp1251", "Чайник сломался через неделю"),
        ("cp1254", "Su ısıtıcısı bir hafta sonra bozuldu"),
        ("gb18030", "小米发布新款电水壶价格很便宜"),
        ("cp949", "뚜껑이 헐거워요"),
    ],
)
def test_another_encoding_is_named_and_never_read_as_garbage(read, encoding, text):
    content = f"text\n{ENGLISH}{text}".encode(encoding)
    with pytest.raises(UserError, match=rf"\(--encoding {encoding}\)"):
        read(content)
    assert read(content, encoding=encoding)[-1].text == text


def test_one_stray_byte_does_not_spoil_a_utf8_file(read, remarks):
    content = ("text\n" + "Café Müller’s kettle\n" * 9_000).encode() + b"Caf\xe9\n"
    with pytest.raises(UserError, match=r"UTF-8 except for a few damaged characters.*--encoding utf-8"):
        read(content)
    assert {row.text for row in read(content, encoding="utf-8")} == {"Café Müller’s kettle", "Caf\ufffd"}
    assert "A few bytes are not UTF-8" in remarks(content, encoding="utf-8")


def test_the_only_accent_may_come_late(read):
    assert read(b"title\n" + b"A pump\n" * 40_000 + b"Caf\xe9 M\xfcller\n")[-1].title == "Café Müller"


def test_a_named_encoding_leaves_unicode_files_beside_it_alone(read):
    text = "text\nПривет мир"
    content = zipped(a=text.encode("cp1251"), b=text.encode(), c=text.encode("utf-16"))
    assert [row.text for row in read(content, encoding="cp1251")] == ["Привет мир"] * 3
