"""The Tailrace server."""
