"""Blogs and news sites read directly: their feeds, pages and blogrolls."""
