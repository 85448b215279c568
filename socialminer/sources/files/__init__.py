"""Files of articles: unpacked, split into rows, recognised by their header and mapped to records."""
