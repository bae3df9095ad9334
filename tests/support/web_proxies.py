"""Real nginx and tinyproxy on loopback, and a private certificate authority for them."""

import os
import re
import shutil
import socket
import ssl
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import trustme

from tests.support.pages import DOCUMENTED_ADDRESS, ROOT, blocks_of
from tests.support.server import free_port
from tests.support.waiting import eventually

PROXY_PASSWORD = "hunter2"
NGINX = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    %s
}
"""
TINYPROXY = f"""
Listen 127.0.0.1
Port %d
ConnectPort %d
BasicAuth user {PROXY_PASSWORD}
LogLevel Connect
"""


class Authority:
    """Writes ca.pem, server.pem and server.key (for localhost), client.pem and client.key."""

    def __init__(self, folder):
        self.folder = folder
        authority = trustme.CA()
        authority.cert_pem.write_to_path(folder / "ca.pem")
        for name, host in (("server", "localhost"), ("client", "client.test")):
            issued = authority.issue_cert(host)
            issued.cert_chain_pems[0].write_to_path(folder / f"{name}.pem")
            issued.private_key_pem.write_to_path(folder / f"{name}.key")
            (folder / f"{name}.key").chmod(0o600)
        self.ca, self.cert, self.key = (
            str(folder / name) for name in ("ca.pem", "client.pem", "client.key")
        )

    def client_context(self):
        context = ssl.create_default_context(cafile=self.ca)
        context.load_cert_chain(self.cert, self.key)
        return context


def _accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def _running(name, arguments, settings, port):
    program = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, f"install {name}, or run scripts/test"
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("wb") as output:
        log, file = Path(folder, "log"), Path(folder, "settings")
        file.write_text(settings)
        command = [program, *arguments, "-c", file]
        with subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as process:
            try:
                eventually(lambda: process.poll() is not None or _accepts(port))
                assert process.poll() is None, log.read_text()
                yield log
            finally:
                process.kill()


def _nginx(http_block, port):
    return _running("nginx", ["-p", ".", "-e", "stderr"], NGINX % http_block, port)


@contextmanager
def bare_nginx(target, location="/", port=None, more=""):
    """nginx with nothing but `proxy_pass`. Yields its URL."""
    port = port or free_port()
    passing = f"location {location} {{ proxy_pass {target}; {more} }}"
    with _nginx(f"server {{ listen 127.0.0.1:{port}; {passing} }}", port):
        yield f"http://127.0.0.1:{port}{location}".rstrip("/")


@contextmanager
def documented_nginx(target, authority, *, prefix=False, client_certificates=False):
    """nginx as docs/proxies.md sets it up. Yields its URL."""
    page = (ROOT / "docs" / "proxies.md").read_text()
    main, prefixed, verifying = (it.text for it in blocks_of(page) if it.language == "nginx")
    if prefix:
        main = re.sub(r"location / \{.*?\}", lambda _: prefixed, main, flags=re.DOTALL)
    if client_certificates:
        main = main.replace("server {", f"server {{\n{verifying}")
    port = free_port()
    main = main.replace("listen 443", f"listen 127.0.0.1:{port}")
    main = main.replace(DOCUMENTED_ADDRESS, target.removeprefix("http://"))
    with _nginx(main.replace("/etc/tailrace", str(authority.folder)), port):
        yield f"https://localhost:{port}" + ("/tailrace" if prefix else "")


@contextmanager
def forward_proxy(target_url):
    """Tunnels to that URL's port alone. Yields its URL, and a function that counts its tunnels."""
    port, target_port = free_port(), int(re.search(r":(\d+)", target_url)[1])
    with _running("tinyproxy", ["-d"], TINYPROXY % (port, target_port), port) as log:
        url = f"http://user:{PROXY_PASSWORD}@127.0.0.1:{port}"
        yield url, lambda: log.read_text().count(f"CONNECT localhost:{target_port}")


def use_proxy(monkeypatch, url=None, exceptions=None):
    """Replaces the developer's own proxy settings."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    for name, value in {"HTTPS_PROXY": url, "NO_PROXY": exceptions}.items():
        if value:
            monkeypatch.setenv(name, value)
