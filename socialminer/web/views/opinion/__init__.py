"""How a brand is received, and the pages on which an analyst corrects, checks and chooses the rater."""
