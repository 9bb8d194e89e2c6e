"""TrueSkill, and the statistics that say how sure a result is."""
