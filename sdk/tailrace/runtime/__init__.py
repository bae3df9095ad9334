"""Runs workflow code against a history. It does no I/O: events go in and commands come out."""
