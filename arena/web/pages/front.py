"""Which page is the front page of a home that is not being served as a ladder."""

from arena.results.scoreboard import counted_together
from arena.store import students
from arena.web.pages import leaderboard, tournament
from arena.web.pages.reader import Site


def page(site: Site) -> leaderboard.LeaderboardPage | leaderboard.NoRatingsPage | tournament.TournamentPage:
    """In a course, the official result, which its grades come from. In any other home, the leaderboard."""
    if students.is_course(site.store) and not site.season_rule_set:
        official = counted_together(site.store)
        if official and official[0].finished:
            return tournament.page(site, official[0].id)
    return leaderboard.page(site)
