"""A query read back in plain words, so that its author can see how it was understood."""

from socialminer.mining.query.tree import And, Field, Near, Node, Not, Or, Query, Term, Together
from socialminer.wording import counted, listed


def reading(query: Query) -> str:
    """One sentence, such as: Articles that mention “xbox” or “xbone”, except those that mention “giveaway”."""
    root = query.root
    if isinstance(root, Not):
        return f"All articles, except those that {_clause(root.part)}."
    if isinstance(root, And) and isinstance(last := root.parts[-1], Not):
        wanted = root.parts[0] if len(root.parts) == 2 else And(root.parts[:-1])
        return f"Articles that {_clause(wanted)}, except those that {_clause(last.part)}."
    return f"Articles that {_clause(root)}."


def _clause(node: Node, nested: bool = False) -> str:
    """What an article does: mention something, come from somewhere."""
    if _is_words(node):
        return f"mention {_words(node, nested)}"
    match node:
        case Field():
            verb = {"site": "come from", "author": "are written by", "language": "are in the language"}[node.name]
            return f"{verb} {listed(list(node.values), 'or')}"
        case Not() if _is_words(node.part):
            return f"do not mention {_words(node.part, nested=True)}"
        case Not():
            return f"are not among those that ({_clause(node.part)})"
        case And() | Or():
            joined = (" and " if isinstance(node, And) else " or ").join(_clause(part, True) for part in node.parts)
            return f"({joined})" if nested else joined
    raise AssertionError(node)


def _is_words(node: Node) -> bool:
    return all(map(_is_words, node.parts)) if isinstance(node, And | Or) else not isinstance(node, Field | Not)


def _words(node: Node, nested: bool) -> str:
    match node:
        case Term():
            return _term(node)
        case Near():
            left, right, gap = _words(node.left, True), _words(node.right, True), counted(node.distance, "word")
            if node.distance == 0:
                text = f"{left} {'directly before' if node.ordered else 'next to'} {right}"
            else:
                text = f"{left} followed within {gap} by {right}" if node.ordered else f"{left} within {gap} of {right}"
        case Together():
            terms = listed([_term(part) for part in node.parts])
            text = f"{terms} with at most {counted(node.distance, 'word')} between"
        case And() | Or():
            text = listed([_words(part, True) for part in node.parts], "and" if isinstance(node, And) else "or")
    return f"({text})" if nested else text


def _term(term: Term) -> str:
    text = f"“{term.text}”"
    if len(term.words) == 1 and term.text.endswith("*"):
        text = f"a word starting with “{term.text[:-1]}”"
    elif any(word.endswith("*") for word in term.words):
        text += " (* is any ending)"
    if any("?" in word for word in term.words):
        text += " (? is any one letter)"
    return text + (" in exactly this case" if term.exact_case else "") + (" in the title" if term.in_title else "")
