"""Private servers on free loopback ports, and a whole site on them."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.site.processes import (
    EDUADAPT,
    RUNNING,
    WORKER,
    Program,
    environment,
    find_program,
    free_port,
    started,
)


@dataclass(frozen=True)
class Server:
    url: str
    program: Program


@contextmanager
def postgresql_server(port: int, *, fsync: bool = True, inside: Path | None = None) -> Iterator[Server]:
    """Its address lacks a database's name. The data is kept `inside` a folder that any user can enter."""
    initdb = find_program("initdb", folders=Path("/usr/lib/postgresql").glob("*/bin"))
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="eduadapt-postgresql-", dir=inside) as folder:
        if user:
            shutil.chown(folder, user)
        options: dict[str, Any] = {"cwd": folder, "user": user, "env": {**os.environ, "LC_ALL": "C"}}
        setup = [initdb, "-D", folder, "-U", "postgres", "--auth=trust", "--encoding=UTF8", "--no-sync"]
        subprocess.run(setup, check=True, stdout=subprocess.DEVNULL, **options)
        command = [str(Path(initdb).with_name("postgres")), "-D", folder, "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        command += ["-c", f"fsync={fsync}"]
        with started(command, until="ready to accept connections", stop_with=signal.SIGINT, **options) as program:
            yield Server(f"postgres://postgres@127.0.0.1:{port}", program)


@contextmanager
def redis_server(port: int, folder: Path) -> Iterator[Server]:
    """It keeps nothing on disk, so it comes back empty."""
    command = [find_program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with started(command, until="Ready to accept connections", cwd=folder) as program:
        yield Server(f"redis://127.0.0.1:{port}/0", program)


@dataclass
class Site:
    env: dict[str, str]
    port: int
    server: Program
    # Stock Celery workers, by the name that each is started with.
    workers: dict[str, Program] = field(default_factory=dict)
    postgresql: Program | None = None
    redis: Program | None = None

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def setup_link(self) -> str:
        return self.server.link("Create the first administrator")


@contextmanager
def serving(env: dict[str, str], *, processes: int = 2, workers: int = 1) -> Iterator[Site]:
    """As an administrator starts a site: `eduadapt serve` and, with Redis, stock Celery workers."""
    port = free_port()
    command = [*EDUADAPT, "serve", "--port", str(port), "--processes", str(processes)]
    with ExitStack() as stack:
        site = Site(env, port, stack.enter_context(started(command, until=RUNNING, env=env)))
        for number in range(workers if "REDIS_URL" in env else 0):
            name = f"worker{number}@localhost"
            command = [*WORKER, "--concurrency=2", f"--hostname={name}"]
            site.workers[name] = stack.enter_context(started(command, env=env))
        yield site


@contextmanager
def running_site(folder: Path, *, scaled_out: bool, processes: int = 2, workers: int = 1) -> Iterator[Site]:
    """A new site with all its data in `folder`: the embedded default or, `scaled_out`, on PostgreSQL and Redis."""
    env = environment(folder / "home")
    with ExitStack() as stack:
        if scaled_out:
            # PostgreSQL may run as another user.
            folder.chmod(0o711)
            postgresql = stack.enter_context(postgresql_server(free_port(), inside=folder))
            redis = stack.enter_context(redis_server(free_port(), folder))
            env |= {"DATABASE_URL": f"{postgresql.url}/postgres", "REDIS_URL": redis.url}
        site = stack.enter_context(serving(env, processes=processes, workers=workers))
        if scaled_out:
            site.postgresql, site.redis = postgresql.program, redis.program
        yield site
