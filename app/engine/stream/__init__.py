"""Streams: one append, one read and one close, whoever asks for them."""
