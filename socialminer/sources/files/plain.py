"""Files of no known vendor."""

from socialminer.sources.files.format import Format

PLAIN = Format("Plain columns", (), {})  # Its columns are worked out for each table.
LINK_LIST = Format("List of links", ("source", "target"), {"source": "source", "target": "target"})
