from tests.web.fixtures import browser, chromium, site

__all__ = ["browser", "chromium", "site"]
