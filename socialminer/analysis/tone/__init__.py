"""Whether each article is good or bad for a brand. Pages call it opinion, and the API sentiment."""
