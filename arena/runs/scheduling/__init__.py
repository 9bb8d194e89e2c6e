"""Who plays whom, and how those games are cut into units of work. Pure."""
