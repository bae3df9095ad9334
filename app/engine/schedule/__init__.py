"""Schedules: starting a workflow at each of a spec's times, exactly once."""
