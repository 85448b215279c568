import re

from django import template

from socialminer.web.views.imports.forms import UploadForm

register = template.Library()


@register.filter
def without_flags(message: str) -> str:
    """The reader's messages name a command's option in brackets, where a page has a control for it."""
    return re.sub(r" \(--[^)]*\)", "", message)


@register.simple_tag
def upload_form() -> UploadForm:
    """For the first screen, whose view knows nothing of files."""
    return UploadForm(auto_id="file_%s")
