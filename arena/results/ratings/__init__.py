"""TrueSkill ratings, and the leaderboard."""
