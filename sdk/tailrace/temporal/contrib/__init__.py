"""Integrations with pydantic and OpenTelemetry."""
