"""A course: its class list, platforms' downloads, copies, reports and grades."""
