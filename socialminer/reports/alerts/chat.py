"""A message as a chat shows it. Outside text stays text, and links still work."""

import re
from dataclasses import replace
from urllib.parse import quote

from socialminer.reports.alerts.letters import MessageLine, OutgoingMessage

# Chat services read markup in any text: <!channel> and @everyone call a whole room, and [a](b) hides an address.
_INERT = str.maketrans({"<": "‹", ">": "›", "@": "@\u200b", "[": "(", "]": ")"})
# An address keeps its other @ signs, which name accounts on Mastodon and Medium.
_CALL = re.compile(r"@(?=everyone|here|channel|all|room)", re.IGNORECASE)
# Each match ends with the character that Markdown would act on.
_MARKUP = re.compile(r"[\\`*_~]|^[-+#]|^\d+[.)](?= )|&(?=#?\w+;)")


def inert(text: str) -> str:
    return " ".join(text.split()).translate(_INERT)


def as_text(message: OutgoingMessage) -> str:
    sections = {
        heading: [MessageLine(inert(line.text), inert(line.note), _address(line.url)) for line in lines]
        for heading, lines in message.sections.items()
    }
    return replace(message, sections=sections, link=_address(message.link)).text


def as_markdown(message: OutgoingMessage) -> str:
    """Only bold, lists and links, which is what Teams shows."""
    parts = []
    for heading, lines in message.sections.items():
        if heading and lines:
            parts += [f"**{heading}**", "\n".join(f"- {_line(line)}" for line in lines)]
        else:
            parts += map(_line, lines)
    if message.link:
        parts.append(_line(MessageLine("Open in Social Miner", url=message.link)))
    return "\n\n".join(parts)


def _line(line: MessageLine) -> str:
    text = f"[{_escaped(line.text)}]({_address(line.url)})" if line.url else _escaped(line.text)
    return f"{text} · {_escaped(line.note)}" if line.note else text


def _escaped(text: str) -> str:
    return _MARKUP.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", inert(text))


def _address(url: str) -> str:
    return _CALL.sub("%40", quote(url, safe="%/:?#@!$&'+,;="))
