"""What the integrations with agent frameworks share. It imports none of those frameworks."""
