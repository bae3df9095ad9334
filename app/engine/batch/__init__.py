"""Batch operations: one action, applied once to each run that matched a filter."""
