"""Workflow runs, their chains, and activities."""
