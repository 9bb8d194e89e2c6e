"""One module for each command, named after it, so that a command loads only what it needs."""
