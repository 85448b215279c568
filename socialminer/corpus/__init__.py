"""The stored articles: the one way in (ingest) and the one way out (Selection)."""
