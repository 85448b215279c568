"""Finding a table's header, and the column behind each field."""
