"""The filter language of the list calls: its syntax, its fields, and the tree that it becomes."""
