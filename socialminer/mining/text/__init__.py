"""From text to what the analyses count: tidy titles, languages, words, stems and embeddings."""
