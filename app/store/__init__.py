"""PostgreSQL: connections, migrations, and rows to and from values."""
