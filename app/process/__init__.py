"""The server as an operating-system process: its socket, its logs and its children."""
