"""A private PostgreSQL cluster in a folder, for a server that was given no database."""
