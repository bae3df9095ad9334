"""Installs the project as users do. Dependencies are borrowed from this environment."""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).parents[2]
PIP = ["-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir"]


def run(*command, **options):
    finished = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def install(source, folder):
    """From a "wheel" or a "git" URL, into a new environment that cannot see the checkout.

    Returns the folder of its commands.
    """
    requirement = _requirement(source, _build_context(folder / "context"))
    environment = folder / "environment"
    venv.create(environment, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": environment}))
    python = environment / "bin" / "python"
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    run(python, *PIP, "install", "--ignore-installed", *OFFLINE, requirement, cwd=environment)
    installed = {path.name for path in packages.iterdir() if not path.suffix}
    assert installed == {"tailrace", "tailrace_server"}
    check = "import tailrace, tailrace_server; print(tailrace.__file__, tailrace_server.__file__)"
    assert run(python, "-c", check, cwd="/").count(str(packages)) == 2
    return environment / "bin"


def _requirement(source, context):
    if source == "wheel":
        run(sys.executable, *PIP, "wheel", *OFFLINE, "--wheel-dir", context.parent, context)
        return next(context.parent.glob("*.whl"))
    git = ["git", "-C", context, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        run(*git, *arguments)
    return f"git+{context.as_uri()}"


def _build_context(context):
    """What .dockerignore lets through."""
    context.mkdir()
    for name in re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, context / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        elif (ROOT / name).exists():
            shutil.copy(ROOT / name, context)
    return context
