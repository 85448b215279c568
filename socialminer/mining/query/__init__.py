"""The query language: one grammar and one matcher for collection, search and display."""
