"""Warnings and errors go to standard error. See eduadapt/logs.py for what is kept out of them."""

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"private": {"()": "eduadapt.logs.PrivateFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "private"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Django would mail errors to administrators, and warn of every page not found.
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        # A worker's --loglevel=INFO would otherwise list the words of private documents.
        "gensim": {"level": "WARNING"},
    },
}
