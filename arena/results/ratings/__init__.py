"""Ratings. Ask leaderboard.py, which takes them from season.py where there is a season, and otherwise from fold.py."""
