"""The read-only site: its pages, their server, and their export as static files."""
