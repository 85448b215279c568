"""Stories, peaks and the analyst's edits."""
