"""What stored games show: standings, comparisons, style, replays and proof."""
