"""Every address that is served. A route reads the request, calls a feature or makes a page, and shows it."""
