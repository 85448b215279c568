"""What analysts add to the corpus: read marks, stars, notes, tags, saved searches, rivals and query edits."""
