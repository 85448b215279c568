"""Gathers the `urlpatterns` of every module under `web.views`, so that a new page is one new file."""

from importlib import import_module
from pkgutil import walk_packages

from socialminer.web import assets, errors, views
from socialminer.web.routing import page

urlpatterns = [page("plotly.js", assets.plotly_script, "plotly")]
for module in walk_packages(views.__path__, f"{views.__name__}."):
    urlpatterns += getattr(import_module(module.name), "urlpatterns", [])

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
