"""Contact details and a team's own remarks, which a guess must keep out of what a report may quote."""

import re

from socialminer.sources.files.columns import contents
from socialminer.sources.files.columns.contents import ColumnSample

_EMAIL = r"(?<![\w.+@/-])[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)+"
# A bare run of digits is an id, unless it starts as a telephone number does.
_PHONE = (
    r"(?<![\w.,/=#-])(?:\(?[+0](?:[ ()./-]{0,2}[0-9]){8,14}"
    r"|(?:1[ .-])?\(?[0-9]{3}[ ).-]{1,2}[0-9]{3}[ .-][0-9]{3,4})(?![\w:])"
)
_CONTACT = re.compile(rf"<?(?:{_EMAIL}|{_PHONE})>?")
_STREET = re.compile(
    r"[0-9]+\w?,? (?:\w+ ){1,3}(?:road|rd|street|st|avenue|ave|lane)(?:[.,]|$)"
    r"|[\w -]{1,30}(?:stra(?:ß|ss)e|str\.) ?[0-9]",
    re.IGNORECASE,
)
_WORDS_ROUND_A_CONTACT = 12
_SHARE_OF_CONTACTS = 0.3

# These are matched against a name's wording. A question about a phone, or about the staff, is an ordinary one.
_ASKS_FOR_CONTACT = re.compile(
    r"\b(?:(?:can|may|could|should|to) (?:we |i )?(?:best )?(?:reach|contact|call|phone|e ?mail|get in touch with) you"
    r"|(?:e ?mail|postal|home|street|mailing|shipping|billing|your) address"
    r"|(?:\w*phone|mobile|cell|contact|whatsapp) (?:number|no)|contact (?:details?|info\w*)|is your (?:full )?name"
    r"|kontaktdaten|telefonnummer|handynummer|e ?mail ?adresse|ihre adresse|anschrift|wir sie (?:\w+ ){0,3}erreichen"
    r"|coordonnees|votre adresse|numero de tele\w+|vous (?:re)?contacter|datos de contacto|correo electronico)\b"
    r"|^(?:your )?(?:e ?mail|(?:tele)?phone|mobile|telefono?|address|adresse|direccion)$"
)
_TEAM = (
    r"(?:intern(?:al|e[rs]?|[ao]s?)?|private|confidential|analysts?|analyste|analista|researchers?|interviewers?"
    r"|coders?|moderators?|admin|agents?|staff|team|our)"
)
_NOTE = r"(?:notes?|notiz(?:en)?|notas?|memos?|vermerke?)"
_REMARK = (
    rf"(?:{_NOTE}|comments?|remarks?|observations?|annotations?|kommentare?|[ab]\w?merkung(?:en)?|commentaires?"
    r"|remarques?|comentarios?)"
)
_OF_THE_TEAM = re.compile(
    rf"\b(?:{_TEAM} (?:s )?{_REMARK}|{_REMARK} (?:(?:by|from|of|for|de|del|des) (?:the |l )?)?{_TEAM}$"
    r"|(?:internal|office|staff) (?:use|only)|(?:do not|not to|not for) (?:share|publish|the client|client))\b"
    r"|\b(?:internal|intern|interne)$|^(?:internal|interne?r?|analysts?)(?: \w+){0,2}$"
)
_NOTES = re.compile(rf"(?:\w+ )?{_NOTE}")


def is_named_private(column: ColumnSample) -> bool:
    wording = column.name.wording
    if _ASKS_FOR_CONTACT.search(wording):
        return not column.mostly(contents.is_address)  # An "address" may be a page's.
    if _NOTES.fullmatch(wording) and not column.name.is_question:
        return column.share(contents.is_prose) > 0  # A French or German "Note" is a rating.
    return bool(_OF_THE_TEAM.search(wording)) and not column.header.endswith("?")


def holds_contacts(column: ColumnSample) -> bool:
    return column.share(_is_contact) >= _SHARE_OF_CONTACTS


def without_contacts(name: str) -> str:
    return _CONTACT.sub("", name).strip()


def _is_contact(value: str) -> bool:
    """A way to reach somebody, with at most a few words round it."""
    if len(value) > 200 or len(value.split()) > _WORDS_ROUND_A_CONTACT:
        return False
    return bool(_CONTACT.search(value) or _STREET.match(value)) and not contents.is_written_date(value)
