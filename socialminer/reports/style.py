"""How a report looks: its colours, its logo and the agency's slide template."""

import io
import re
from colorsys import rgb_to_hsv
from dataclasses import dataclass

from socialminer.errors import UserError

ACCENT, SECOND = "#2b57c9", "#ee9433"
PALETTE_SIZE = 6
MOST_LOGO_BYTES, MOST_TEMPLATE_BYTES = 5_000_000, 50_000_000
_MOST_LOGO_PIXELS = 40_000_000
_KEPT_LOGO_SIZE = (1200, 400)

_SPARE = ("#1fa596", "#d9587f", "#8a66d4", "#86b042", "#54b6e3", "#a3714b", "#4571de", "#ee9433")
_FIXED = {
    "other": "#ccd2dc",
    "positive": "#2fa272",
    "neutral": "#b3bbc8",
    "negative": "#e0605c",
    "text": "#171c26",
    "muted": "#636d7e",
    "line": "#e3e6eb",
    "blank": "#f1f3f6",
}
_LEAST_CONTRAST = 4.5  # WCAG's, for text.
_LEAST_HUE_GAP = 0.06  # Between two colours of one chart, as a share of the colour circle.


@dataclass(frozen=True)
class Style:
    accent: str = ACCENT
    second: str = SECOND
    logo: bytes = b""  # PNG.
    template: bytes = b""  # PPTX.

    @property
    def colors(self) -> dict[str, str]:
        """Series are "1" to "6". "ink" is the accent made dark enough for text, and "tint" is a pale shade of it."""
        chosen = [self.accent, self.second]
        spare = sorted(_SPARE, key=lambda color: any(_hue_gap(color, one) < _LEAST_HUE_GAP for one in chosen))
        series = {str(number): color for number, color in enumerate([*chosen, *spare][:PALETTE_SIZE], 1)}
        shades = (_mixed(self.accent, 0, step / 20) for step in range(21))
        ink = next(shade for shade in shades if 1.05 / (_luminance(shade) + 0.05) >= _LEAST_CONTRAST)
        return series | _FIXED | {"ink": ink, "tint": _mixed(self.accent, 255, 0.93)}


def series_color(position: int) -> str:
    return str(position % PALETTE_SIZE + 1)


def checked_color(text: str) -> str:
    if not re.fullmatch("#?[0-9a-f]{6}", text := text.strip().lower()):
        raise UserError(f"“{text[:20]}” is not a colour; write one like {ACCENT}.")
    return f"#{text.removeprefix('#')}"


def checked_logo(content: bytes) -> bytes:
    """As a PNG of a modest size, which every format can hold."""
    from PIL import Image, ImageOps

    if len(content) > MOST_LOGO_BYTES:
        raise UserError(f"A logo can have at most {MOST_LOGO_BYTES // 10**6} MB.")
    try:
        opened = Image.open(io.BytesIO(content), formats=["PNG", "JPEG", "GIF", "WEBP"])
        if opened.width * opened.height > _MOST_LOGO_PIXELS:
            raise Image.DecompressionBombError
        image = ImageOps.exif_transpose(opened).convert("RGBA")
    except Image.DecompressionBombError:
        raise UserError(f"A logo can have at most {_MOST_LOGO_PIXELS // 10**6} million pixels.") from None
    except (OSError, SyntaxError, ValueError):
        raise UserError("A logo must be a PNG, JPEG, GIF or WebP picture.") from None
    image.thumbnail(_KEPT_LOGO_SIZE)
    out = io.BytesIO()
    image.save(out, "PNG")
    return out.getvalue()


def _channels(color: str) -> bytes:
    return bytes.fromhex(color[1:])


def _mixed(color: str, grey: int, share: float) -> str:
    return "#" + bytes(round(channel + (grey - channel) * share) for channel in _channels(color)).hex()


def _hue_gap(first: str, second: str) -> float:
    gap = abs(rgb_to_hsv(*_channels(first))[0] - rgb_to_hsv(*_channels(second))[0])
    return min(gap, 1 - gap)


def _luminance(color: str) -> float:
    red, green, blue = (((channel / 255 + 0.055) / 1.055) ** 2.4 for channel in _channels(color))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
