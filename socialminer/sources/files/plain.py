"""Files of no known vendor."""

from socialminer.sources.files.format import FileFormat

PLAIN = FileFormat("Plain columns", (), {})  # Its columns are worked out for each table.
LINK_LIST = FileFormat("List of links", ("source", "target"), {"source": "source", "target": "target"})
