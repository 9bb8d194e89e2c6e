"""Playing games. A tournament, match, comparison, tuning and ladder round all have one life cycle."""
