"""What analysts put on articles: notes, stars, tags and read marks, and saved searches."""
