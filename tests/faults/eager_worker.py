"""The `tailrace` command, with early tasks from the start: no worker lives to earn them here."""

from tailrace import cli
from tailrace.worker import early_tasks


def main():
    early_tasks.FIRST_TRIAL_TASKS = 1
    early_tasks.MAX_ACTIVITY_SECONDS = 1
    early_tasks.TIMEOUT_MARGIN = 0.5
    cli.main()
