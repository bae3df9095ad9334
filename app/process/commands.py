"""What `tailrace-server start`, `migrate` and `check` do."""

import asyncio
import gc
import logging
import signal
import socket
import sys
import threading
from contextlib import ExitStack
from importlib import import_module

from ..config import Config, is_loopback
from ..engine.durations import PositiveDuration
from ..engine.errors import Invalid
from ..engine.validation import validate
from ..store import audit, migrations
from ..store.database import Database
from .database import database_url, migrated_database
from .demo import demo_worker
from .listener import listen, local_url, raise_open_file_limit

logger = logging.getLogger(__name__)


def start(config: Config) -> None:
    if config.demo and config.requires_token:
        raise Invalid("--demo needs an open server: leave out --auth-secret and --auth-jwks-url")
    if not (is_loopback(config.host) or config.requires_token or config.allow_anonymous):
        raise Invalid(
            f"--host {config.host} would let anyone on the network in: "
            "give --auth-secret or --auth-jwks-url, or else --allow-anonymous"
        )
    if config.workers == 1:
        # Loading makes little garbage. The node turns the collector on again once it runs.
        gc.disable()
    _exit_on_signals()
    raise_open_file_limit()
    with ExitStack() as stack:
        listener = stack.enter_context(listen(config.host, config.port))
        if config.workers == 1 and not config.database_url:
            # Loading the server takes about as long as making a cluster, so they share the time.
            loading = threading.Thread(target=import_module, args=["..main", __package__])
            loading.start()
            # An import that is still under way when Python begins to exit fails noisily.
            stack.callback(loading.join)
        url = stack.enter_context(migrated_database(config))
        port = listener.getsockname()[1]
        _serve(config.model_copy(update={"database_url": url, "port": port}), listener)
    logger.info("stopped")


def migrate(config: Config) -> None:
    _exit_on_signals(status=1)
    with database_url(config, may_join=True) as url:
        applied = asyncio.run(migrations.migrate(Database(url)))
    print("\n".join(f"applied {name}" for name in applied) or "the schema is up to date")


def check(config: Config, namespace: str | None) -> None:
    if not config.database_url and not (config.data_dir / "postgres").exists():
        raise Invalid(
            f"there is no database in {config.data_dir}: give --data-dir or --database-url"
        )
    _exit_on_signals(status=1)
    with database_url(config, may_join=True) as url:
        violations = asyncio.run(audit.audit(Database(url), namespace))
    for violation in violations:
        print(violation)
    print(f"{len(audit.checks())} checks, {len(violations)} violations")
    if violations:
        sys.exit(1)


def token(config: Config, permissions: list[str], ttl: str) -> None:
    from ..services.access import make_token

    print(make_token(config, permissions, validate(PositiveDuration, ttl, subject="--ttl")))


def _serve(config: Config, listener: socket.socket) -> None:
    url = local_url(listener)
    with ExitStack() as stack:
        if config.demo:
            stack.enter_context(demo_worker(url))
        logger.info("listening", extra={"url": url, "workers": config.workers})
        if config.workers == 1:
            from ..main import NodeServer

            NodeServer(config).run([listener])
        else:
            from .workers import supervise

            supervise(config, listener)


def _exit_on_signals(status: int = 0) -> None:
    """Turns a signal into an exception, so that children and the embedded cluster are stopped."""
    numbers = [signal.SIGINT, signal.SIGTERM]

    def unwind(*_: object) -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_IGN)
        sys.exit(status)

    for number in numbers:
        signal.signal(number, unwind)
    # A closed terminal ends the server as gently, unless `nohup` said to ignore it.
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
