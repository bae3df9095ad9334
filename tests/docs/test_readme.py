import re

from app.engine.durations import format_duration, parse_duration
from app.engine.namespace import Namespace
from app.engine.settings import settings_of
from tests.support.pages import ROOT, run_page


def test_its_examples_print_what_it_says(start_server, tmp_path):
    *_, own_workflow = run_page("README.md", start_server("--demo"), tmp_path)
    assert re.findall(r'"body":"(\w+)"', own_workflow) == ["You", "said", "hi"]


def value_of(text):
    if text in ("true", "false"):
        return text == "true"
    if text[-1] in "smhd":
        return format_duration(parse_duration(text))
    number, _, unit = text.replace(",", "").partition(" ")
    return int(number) * 1024 ** ["", "KiB", "MiB", "GiB"].index(unit)


def test_the_limits_page_has_every_setting_once_with_its_default():
    page = (ROOT / "docs/limits.md").read_text()
    rows = re.findall(r"^\| `(\w+\.\w+)` \| ([^|]+) \|", page, re.MULTILINE)
    listed = [(name, value_of(default)) for name, default in rows]
    assert sorted(listed) == sorted(settings_of(Namespace(name="any")).items())
