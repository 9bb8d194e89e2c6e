"""The house bots and the starter kits."""
