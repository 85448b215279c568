"""One module for each group of pages. `web.urls` gathers the `urlpatterns` of all of them."""
