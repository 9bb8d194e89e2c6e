"""One module for each command or family of commands. Every module here is imported, and adds its own."""
