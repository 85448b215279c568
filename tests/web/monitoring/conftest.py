from tests.monitoring.conftest import blog, domain, serve

__all__ = ["blog", "domain", "serve"]
