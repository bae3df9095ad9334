"""Cron lines: reading them as people type them, and the times that they name."""
