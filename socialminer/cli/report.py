"""`socialminer report`"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from socialminer.cli.output import check_output, result_file
from socialminer.cli.subject import (
    add_analysis_options,
    add_selection,
    add_subject,
    check_selection,
    chosen_settings,
    opened_subject,
)
from socialminer.errors import UserError
from socialminer.reports.design import SECTIONS, Design, checked_sections, checked_title
from socialminer.reports.formats.registry import FORMATS, ReportFormat
from socialminer.reports.style import checked_color, checked_logo

if TYPE_CHECKING:
    from socialminer.corpus.models import Domain
    from socialminer.corpus.select.selection import Selection


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_subject(parser)
    parser.add_argument("--format", type=str.lower, choices=FORMATS, help="default: by the extension of PATH, or json")
    parser.add_argument("-o", "--output", type=Path, metavar="PATH", help="default: standard output")
    add_selection(parser, "report only on the articles that match")
    group = parser.add_argument_group("design")
    group.add_argument("--layout", metavar="TITLE", help="a layout that is saved in the domain, with its findings")
    group.add_argument("--title", help="default: the name of the domain or file")
    group.add_argument("--sections", metavar="A,B", help=f"in order, from: {', '.join(SECTIONS)}")
    group.add_argument("--color", metavar="HEX", help="the main colour, such as #2b57c9")
    group.add_argument("--logo", type=Path, metavar="PICTURE")
    group.add_argument("--template", type=Path, metavar="PPTX", help="your own slide template")
    add_analysis_options(parser)


def run(args: argparse.Namespace) -> None:
    path = None if args.output == Path("-") else args.output
    chosen = _format(args.format, path)
    _check(args, chosen, path)
    changes, style = _design_options(args, chosen), _style_options(args)
    with opened_subject(args, analyse_files=True) as subject:
        from socialminer.cli.steps import analyse
        from socialminer.operations.scratch import with_settings
        from socialminer.reports.contents import LiveContents

        selection, design = _starting_point(subject, args)
        design = replace(design, style=replace(design.style, **style), **changes)
        with with_settings(subject, chosen_settings(args, subject.topic_settings)) as domain:
            if args.domain:
                analyse(domain)
            with result_file(path) as out:
                chosen.write(LiveContents(selection.but(domain=domain), design), out)


def _format(name: str | None, path: Path | None) -> ReportFormat:
    extension = path.suffix.lower().removeprefix(".") if path else ""
    implied = "html" if extension == "htm" else extension
    if name and implied in FORMATS and implied != name:
        raise UserError(f"A file called “{path}” would not open as {FORMATS[name].label}; let its name end in .{name}.")
    if not name and extension and implied not in FORMATS:
        raise UserError(f"There is no format “{extension}”; add --format with one of {', '.join(FORMATS)}.")
    return FORMATS[name or implied or "json"]


def _check(args: argparse.Namespace, chosen: ReportFormat, path: Path | None) -> None:
    """All that can be refused before the slow work."""
    check_selection(args)
    if args.layout and not args.domain:
        raise UserError("Layouts are saved in a domain, so --layout needs --domain.")
    if path:
        check_output(path, [*args.files, args.logo, args.template])
    if chosen.binary and _is_terminal(path):
        raise UserError(f"{chosen.label} cannot be shown in a terminal; add -o report.{chosen.name}.")


def _is_terminal(path: Path | None) -> bool:
    if path is None:
        return sys.stdout.isatty()
    if not path.is_char_device():
        return False
    with path.open("wb") as device:
        return device.isatty()


def _design_options(args: argparse.Namespace, chosen: ReportFormat) -> dict[str, Any]:
    options: dict[str, Any] = {"title": checked_title(args.title)} if args.title else {}
    if args.sections is not None:
        options["sections"] = checked_sections(args.sections.split(","))
    elif chosen.name == "json" and not args.layout:
        options["sections"] = ()  # Programs want the rows, and want them soon.
    return options


def _style_options(args: argparse.Namespace) -> dict[str, Any]:
    options: dict[str, Any] = {"accent": checked_color(args.color)} if args.color else {}
    if args.logo:
        options["logo"] = checked_logo(args.logo.read_bytes())
    if args.template:
        from socialminer.reports.formats.slides.template import checked_template

        options["template"] = checked_template(args.template.read_bytes())
    return options


def _starting_point(domain: "Domain", args: argparse.Namespace) -> tuple["Selection", Design]:
    """A layout brings its filters, and unless dates are given, the period that was last worked on."""
    from socialminer.corpus.select.selection import Selection
    from socialminer.reports.layouts import design_of, find_layout, selection_of

    if not args.layout:
        return Selection(domain, args.start, args.end, args.query.strip()), Design()
    layout = find_layout(domain, args.layout)
    selection = selection_of(layout)
    if args.start or args.end:
        selection = selection.but(start=args.start, end=args.end)
    return selection.searching(args.query) if args.query.strip() else selection, design_of(layout, selection)
