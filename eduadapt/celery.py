"""The Celery app, which `celery -A eduadapt worker` finds. Only workers import it."""

import os

import django
from celery import Celery
from django.conf import settings
from kombu import Queue

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "eduadapt.settings")
django.setup()

from eduadapt.jobs.tasks import Sweeper  # noqa: E402

app = Celery("eduadapt")
app.set_default()
app.steps["worker"].add(Sweeper)
app.conf.update(
    task_queues=[Queue(name, routing_key=name) for name in ("short", "long")],
    task_default_queue="short",
    task_ignore_result=True,
    # Two at the least, so that one is always free for short jobs.
    worker_concurrency=max(2, os.cpu_count() or 1),
    # A fork would copy the sweeper's open database connection, which SQLite forbids.
    worker_pool_start_method="spawn",
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if settings.REDIS_URL:
    app.conf.update(
        broker_url=settings.REDIS_URL,
        broker_transport_options={"socket_timeout": 5, "socket_connect_timeout": 5, "global_keyprefix": "eduadapt:"},
        # Together these stop a busy worker from holding a message that an idle one could run.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
    )
else:
    app.conf.update(
        broker_url="memory://localhost",
        broker_transport_options={"polling_interval": 0.05},
        # This transport acknowledges only every two seconds, so any limit would stall a run of short jobs.
        worker_prefetch_multiplier=0,
        worker_enable_remote_control=False,
    )
