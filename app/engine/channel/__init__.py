"""Notification channels: hints that may be merged or repeated."""
