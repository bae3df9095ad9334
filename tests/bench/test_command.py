"""The benchmark command runs. How fast is for its own report to say."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def bench(*arguments):
    command = [sys.executable, "-m", "bench", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


def test_a_tiny_load_prints_its_row_and_keeps_its_samples(tmp_path):
    ran = bench("--quick", "--no-peers", "--output", tmp_path, "batches")

    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "| Records in batches of 100" in ran.stdout
    (results,) = tmp_path.iterdir()
    samples = json.loads((results / "results.json").read_text())["samples"]["batches"]
    assert {name: len(runs) for name, runs in samples.items()} == {
        "Tailrace": 1,
        "PostgreSQL alone": 1,
    }


def test_one_case_of_the_limits_reports_both_sizes_and_the_bystander(tmp_path):
    ran = bench("--quick", "--no-peers", "--output", tmp_path, "limits:timers")

    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "| Fire timers | 200 timers |" in ran.stdout
    (results,) = tmp_path.iterdir()
    costs = json.loads((results / "results.json").read_text())["samples"]["limits:timers"]
    assert [(it["items"], it["errors"]) for it in costs["Fire timers"]] == [(20, 0), (200, 0)]


def test_an_unknown_load_is_refused_with_the_choices():
    ran = bench("apends")

    assert ran.returncode == 2
    assert "there is no load 'apends': choose from appends," in ran.stderr
