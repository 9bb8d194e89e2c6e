"""One module for each kind of page. Each reads a `Site` and returns a `Page`."""
