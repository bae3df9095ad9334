"""Runs a command's module with what only Unix has taken away. It is not a real Windows."""

import asyncio
import importlib
import os
import signal
import sys
import sysconfig
import time

# Libraries choose their own code by the platform as they load, so they are loaded first.
for library in (
    "aiohttp",
    "concurrent.futures.process",
    "pydantic.main",
    "pydantic_settings",
    "urllib.request",
    "zoneinfo",
):
    importlib.import_module(library)
sysconfig.get_config_vars()

for name in ("fcntl", "grp", "pty", "pwd", "resource", "syslog", "termios", "tty", "uvloop"):
    sys.modules[name] = None
for module, names in {
    os: "chown fork geteuid getpgid getuid killpg nice sched_getaffinity setsid uname",
    signal: "SIGALRM SIGHUP SIGKILL SIGPIPE SIGQUIT SIGUSR1 SIGUSR2 alarm pthread_kill setitimer",
    time: "clock_gettime pthread_getcpuclockid tzset",
}.items():
    for name in names.split():
        vars(module).pop(name, None)
asyncio.SelectorEventLoop.add_signal_handler = asyncio.AbstractEventLoop.add_signal_handler
sys.platform = "win32"

importlib.import_module(sys.argv.pop(1)).main()
