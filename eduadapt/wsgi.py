import os
from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "eduadapt.settings")
application = get_wsgi_application()
# Otherwise the first visitor would wait for every view to load.
import_module(settings.ROOT_URLCONF)
