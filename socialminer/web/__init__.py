"""Views, forms and charts: each reads its input, calls one function and presents the result."""
