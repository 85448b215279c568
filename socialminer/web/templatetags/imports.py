import re

from django import template

register = template.Library()


@register.filter
def without_flags(message: str) -> str:
    """The reader's messages name a command's option in brackets, where a page has a control for it."""
    return re.sub(r" \(--[^)]*\)", "", message)
