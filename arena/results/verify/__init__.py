"""Checks games in the export's format, trusting nothing in them: `game` one at a time, `audit` as tournaments."""
