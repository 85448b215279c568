"""Loads templates without the line breaks that their formatter adds, so that a sentence is sent as one line."""

import re

from django.template import Origin
from django.template.loaders import filesystem

_BREAK = re.compile(r"(<(pre|textarea)\b.*?</\2\s*>)|\s*\n\s*(>)?", re.DOTALL)


class Loader(filesystem.Loader):
    def get_contents(self, origin: Origin) -> str:
        return _BREAK.sub(lambda found: found[1] or found[3] or " ", super().get_contents(origin).strip())
