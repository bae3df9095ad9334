import shutil
import subprocess
import sys

from tests.support.pages import ROOT, run_page


def test_the_troubleshooting_commands_print_what_it_says(start_server, tmp_path):
    assert run_page("docs/troubleshooting.md", start_server(), tmp_path)


def test_the_contributors_feature_works_in_a_copy_of_the_checkout(shared_server, tmp_path):
    for folder in ("app", "scripts", "sdk", "sql", "tests"):
        unwanted = shutil.ignore_patterns("node_modules", "outside")
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=unwanted)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (tmp_path / ".venv").symlink_to(sys.prefix)
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    # The environment is borrowed, so the copy has to come before the checkout that it installs.
    env = {"PYTHONPATH": f"{tmp_path}:{tmp_path / 'sdk'}"}
    run_page("docs/contributing.md", shared_server, tmp_path, env)
    document = (tmp_path / "openapi.yaml").read_text()
    assert "DescribeCounter" in document and "CounterIncremented" in document
