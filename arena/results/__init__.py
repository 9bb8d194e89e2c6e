"""What stored games say: the scoreboard, ratings, lists of games, replays, exports, and who may see them."""
