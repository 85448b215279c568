"""Finding the topics of one window of articles."""
