"""Building a bot, and keeping its sources and builds by content hash."""
