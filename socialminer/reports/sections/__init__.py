"""What each section says. A section is a function from the facts to its panels; with no data it gives none."""
