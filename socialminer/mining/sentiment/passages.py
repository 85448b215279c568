"""The part of an article that is about one brand."""

import re
from collections.abc import Callable, Iterator

Names = Callable[[str], bool]  # Whether a text names the brand.

# A post this short is one thought, whichever of its sentences has the name in it.
_SHORT_POST = 320
_OPENING_SENTENCES = 2  # Under a title that names the brand, these are about it too.
_LONGEST_PASSAGE = 600
_READ_CHARACTERS = 30_000
_SENTENCE_END = re.compile(r"\n+|(?<=[.!?…])(?<!\b[A-Z]\.)(?<!\bvs\.)(?<!\bMr\.)(?<!\bInc\.)\s+|(?<=[。！？])")
_TURN = re.compile(r";\s|\s(?=(?:but|while|whereas|although|though|however|unlike|than)\b)", re.IGNORECASE)
_FOLLOWS_ON = re.compile(r"(?:it|its|they|their|this|these|but)\b", re.IGNORECASE)


def passage_about(title: str, text: str, brand: Names, others: Names | None = None) -> str:
    """The sentences that name the brand and those that go on about it, less any clause about another brand.

    An article that names no brand at all is judged by its opening. One that names only others gives "".
    """
    if text.startswith(title.rstrip(".… ")):  # Vendors give a post its own first words as a title.
        title, text = ("", text) if text else (title, "")
    whole = f"{title}\n{text}".strip()[:_READ_CHARACTERS]
    rivals = others if others and others(whole) else None
    if not rivals and not (title and text) and len(whole) <= _SHORT_POST:
        return whole
    kept, size = [], 0
    opening = _OPENING_SENTENCES if title and brand(title) else 0
    for part in _parts_about(whole, brand, rivals, opening) if opening or brand(whole) else ():
        kept.append(part)
        if (size := size + len(part)) >= _LONGEST_PASSAGE // 2:
            break
    if not kept:
        return "" if rivals else _cut(whole, _SHORT_POST)
    return _cut("\n".join(kept), _LONGEST_PASSAGE)


def _parts_about(text: str, brand: Names, rivals: Names | None, opening: int) -> Iterator[str]:
    on_brand = False
    for number, sentence in enumerate(filter(None, _SENTENCE_END.split(text))):
        named, shared = brand(sentence), rivals is not None and rivals(sentence)
        if shared:
            opening = 0
        if named:
            yield _own_clauses(sentence, brand) if shared else sentence
        elif not shared and (0 < number <= opening or (on_brand and _FOLLOWS_ON.match(sentence))):
            yield sentence
        on_brand = named and not shared


def without_name(passage: str, name: str) -> str:
    """The words of a name such as Best Buy are no praise."""
    if name.lower() not in passage.lower():
        return passage
    return re.sub(rf"(?i)\b{re.escape(name)}\b(?:['’]s)?", "", passage)


def _own_clauses(sentence: str, brand: Names) -> str:
    return " ".join(filter(brand, _TURN.split(sentence))) or sentence


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + " …"
