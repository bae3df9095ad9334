"""What a node does between HTTP and the database: commit, wait, dispatch and run jobs."""
