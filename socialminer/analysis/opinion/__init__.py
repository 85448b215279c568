"""How each brand is spoken of: ratings, the raters that made them, and the analyst's own judgements."""
