"""An invented domain to report on, and readers for the formats."""

import io
import subprocess
from dataclasses import replace
from datetime import date
from zipfile import ZipFile

from PIL import Image
from pptx import Presentation
from python_calamine import CalamineWorkbook

from socialminer.corpus.annotations.models import Star, Tagging
from socialminer.corpus.brands import save_rival
from socialminer.corpus.select.periods import Period
from socialminer.reports.formats.registry import FORMATS
from socialminer.reports.model import Items
from tests.factories import add, analyse, record
from tests.story_examples import about, chatter

JANUARY, FEBRUARY = Period(date(2024, 1, 1), date(2024, 1, 31)), Period(date(2024, 2, 1), date(2024, 2, 29))
WRITER, WRITERS_TITLE = "Wilma Quill", "My Aria kettle recall story, burn and all"


def fill(domain):
    recall = [replace(row, channel="news") for row in about("recall", [40] * 24 + [41] * 8)]
    post = {"url": "https://quill.example/aria", "author": WRITER, "channel": "blog", "local_id": "quill-1"}
    rows = [
        *(replace(row, channel="forum") for row in chatter(range(-1, 59), 2)),
        *recall,
        *about("strike", [50, 50, 51, 51, 52, 52]),
        record(WRITERS_TITLE, 40, text="It scalded my thumb.", links=(recall[0].url,), **post),
        record("", 41, text="Mine did that as well.", author="Bob Reply", thread="quill-1", local_id="reply-1"),
        *(
            record(f"Steamo sells model {n}", day, url=f"https://steamo.example/{n}")
            for n, day in enumerate([5, 35, 45])
        ),
    ]
    add(domain, rows)
    save_rival(domain, "Steamo", "Steamo")
    written = domain.articles.get(title=WRITERS_TITLE)
    Star.objects.create(article=written)
    Tagging.objects.create(tag=domain.tags.create(name="Safety", reported=True), article=written)
    analyse(domain)


def written(contents, name):
    out = io.BytesIO()
    FORMATS[name].write(contents, out)
    return out.getvalue()


def panel(report, key):
    return next(one for one in report.panels if one.key.startswith(key))


def items_of(one):
    return [item for block in one.blocks() if isinstance(block, Items) for item in block.items]


def pdf_text(content):
    text = subprocess.run(["pdftotext", "-raw", "-", "-"], input=content, capture_output=True, check=True).stdout
    return " ".join(text.decode().split())


def shapes_of(content):
    return [shape for slide in Presentation(io.BytesIO(content)).slides for shape in slide.shapes]


def slide_text(content):
    return " ".join(shape.text_frame.text for shape in shapes_of(content) if shape.has_text_frame)


def sheets_of(content):
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {
        name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in workbook.sheet_names
    }


def unzipped(content):
    """Every part of an Office file, and of the files inside it, by name."""
    parts = {}
    with ZipFile(io.BytesIO(content)) as zipped:
        for name in zipped.namelist():
            inner = unzipped(zipped.read(name)) if name.endswith(".xlsx") else {"": zipped.read(name)}
            parts |= {f"{name}/{key}".rstrip("/"): part for key, part in inner.items()}
    return parts


def picture(size=(300, 100), kind="PNG"):
    out = io.BytesIO()
    Image.new("RGB", size, "teal").save(out, kind)
    return out.getvalue()
