"""Stories, peaks and edits."""
