"""What goes into topic detection and what comes out. Importing this loads no NumPy."""

from dataclasses import dataclass

# Stored runs are refitted when this changes.
ALGORITHM_VERSION = 4


@dataclass(frozen=True, slots=True)
class Document:
    title: str  # Empty for an untitled post.
    lead: str = ""  # The first few hundred characters of the text.
    outlet: str = ""
    language: str = ""
    moment: float = 0.0  # Seconds since 1970.
    address: int | None = None  # The key by which other documents link to this one.
    links: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class TopicSettings:
    method: str = "seeded"  # Or "classic", the paper's recipe.
    granularity: int = 3  # From 1, the broadest, to 5, the finest.
    stop_words: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()  # The domain's own words: never stop words, and never a name by themselves.
    sentence_model: str = ""  # An ONNX model's hub name or folder; empty for the built-in embeddings.
    # The rest is read by the classic method only.
    min_topics: int = 2
    max_topics: int = 20
    restarts: int = 10
    lsa_dimensions: int = 0


@dataclass(frozen=True, slots=True)
class TopicTerm:
    word: str
    relevance: float  # 1.0 for a topic's strongest term.
    forms: tuple[str, ...]  # The spellings in the window that share its stem; a search for the term takes any of them.


@dataclass(frozen=True, slots=True)
class FoundTopic:
    name: str
    terms: tuple[TopicTerm, ...]
    members: tuple[int, ...]  # Positions in the documents, best fit first.
    fits: tuple[float, ...]  # From 0 to 1, one for each member, comparable across windows.
