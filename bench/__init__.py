"""Benchmarks. `scripts/bench` runs them, and docs/performance.md gives their method."""
