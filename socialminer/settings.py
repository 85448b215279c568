"""Django settings. Everything an administrator may set comes from the environment; see docs/deployment.md."""

import os
from importlib.metadata import distribution
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from socialminer import environment

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package; a checkout keeps them beside it.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent

DATA_DIR = environment.data_folder()
SECRET_KEY = environment.kept_secret(DATA_DIR / "secret.key")
DEBUG = False

# None leaves each service at its default; an empty list allows none.
SERVICES = environment.listed("SOCIALMINER_SERVICES") if "SOCIALMINER_SERVICES" in os.environ else None
PRIVATE_HOSTS = environment.listed("SOCIALMINER_PRIVATE_HOSTS")
CONTACT = environment.text("SOCIALMINER_CONTACT")  # Goes into the User-Agent.
HOST_GAP = 1.0  # Seconds between two requests to one host.
WORKERS = environment.count("SOCIALMINER_WORKERS", min(os.cpu_count() or 1, 2), 64)  # Processes of one command.
REDIS_URL = environment.url("REDIS_URL", "redis://host:6379/0", "redis", "rediss")

# The address that people type, where it is not this machine's own.
PUBLIC_URL = environment.public_url()
ALLOW_HTTP = environment.choice("SOCIALMINER_ALLOW_HTTP", "no", "yes") == "yes"
TRUSTED_PROXY = environment.trusted_proxy()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [urlsplit(PUBLIC_URL).hostname])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = PUBLIC_URL.startswith("https:")
# Sent over https only, and for this host alone: Django's checks would have it bind subdomains, which are not ours.
SECURE_HSTS_SECONDS = 31_536_000
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Browsers share cookies between ports, so the default names would collide with other local applications.
SESSION_COOKIE_NAME = "socialminer_session"
CSRF_COOKIE_NAME = "socialminer_csrf"

_SQLITE: dict[str, Any] = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_DIR / environment.STORE_NAME,
    # Without IMMEDIATE, a transaction that reads and then writes fails at once instead of waiting its turn.
    "OPTIONS": {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        # A large import rewrites the same index pages in every transaction; a rarer checkpoint copies them once.
        # Without `secure_delete`, an erased author's text would stay in the file's free pages.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA cache_size=-65536; "
        "PRAGMA wal_autocheckpoint=50000; PRAGMA journal_size_limit=268435456; PRAGMA secure_delete=ON",
    },
}
DATABASES = {
    "default": {
        **(environment.postgresql() or _SQLITE),
        "CONN_MAX_AGE": 300,
        "CONN_HEALTH_CHECKS": True,
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "socialminer.accounts",
    "socialminer.jobs",
    "socialminer.corpus",
    "socialminer.corpus.ingest.uploads",
    "socialminer.apps.Annotations",
    "socialminer.monitoring",
    "socialminer.apps.Topics",
    "socialminer.analysis.stories",
    "socialminer.apps.Tone",
    "socialminer.analysis.compare",
    "socialminer.analysis.conversations",
    "socialminer.reports",
    "socialminer.alerts",
    "socialminer.operations",
    "socialminer.web",
]

ROOT_URLCONF = "socialminer.web.urls"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
CSRF_FAILURE_VIEW = "socialminer.web.errors.stale_form"
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "socialminer.web.middleware.protective_headers",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "socialminer.web.submitting.SubmitOnce",  # Outside those that set cookies, which belong to the reply.
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "socialminer.web.activity.log_changes",
    "socialminer.web.middleware.LoginRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "socialminer.web.middleware.ShowUserErrors",
    "socialminer.web.middleware.read_once",
    "socialminer.web.middleware.limit_searches",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "OPTIONS": {
            "loaders": [("django.template.loaders.cached.Loader", ["socialminer.template_loader.Loader"])],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
                "socialminer.web.navigation.frame",
            ],
        },
    }
]
STATIC_URL = "/static/"
# Ninja is not an installed app, because importing it would slow the start of every command.
_NINJA_DIR = Path(distribution("django-ninja").locate_file("ninja"))  # type: ignore[arg-type]
STATICFILES_DIRS = [ASSETS_DIR / "static", _NINJA_DIR / "static"]
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = "UTC"

_LOG_LEVEL = environment.choice("SOCIALMINER_LOG_LEVEL", "warning", "info").upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "socialminer.logs.KeyValueFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain", "level": _LOG_LEVEL}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "socialminer": {"level": _LOG_LEVEL},
        "django": {"level": "ERROR", "handlers": []},
        "waitress.queue": {"level": "ERROR"},
    },
}
