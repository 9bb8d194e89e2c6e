"""Every route and page, as nobody, as a revoked member, as another team and as the owner."""

import io
import re
import shutil
from dataclasses import replace
from functools import cache
from random import Random
from types import SimpleNamespace

import pytest

from arena.context import Context
from arena.home import Home
from arena.ladder import challenges, members, playing, reviews, uploads
from arena.ladder.final import publish
from arena.ladder.refusals import NotFoundError
from arena.referee.records import pack_hands
from arena.runs.scheduling.pairings import round_robin
from arena.store import season as stored_season
from arena.store import tournaments, versions
from arena.store import uploads as stored_uploads
from arena.web.app import create_app
from tests import synthetic
from tests.ladder.simulated import Simulation

WHO = ("nobody", "revoked", "other", "owner")
PRIVATE = SOURCE, BUILD_LOG, BOT_LOG, FAULT = "OWNERS-SOURCE", "OWNERS-BUILD-LOG", "OWNERS-BOT-LOG", "OWNERS-FAULT"


def anyone(status=200):
    return (status,) * 4


def members_only(status=200):
    return 401, 401, status, status


def owner_only(status=200):
    return 401, 401, 404, status


NO_MEMBER = 401, 401, 404, 404
# A route, then for each request to it: its address, the status for each of WHO, and what the owner alone is shown.
TABLE = {
    "GET /": [("/", anyone())],
    "GET /leaderboards/<int:pool>": [("/leaderboards/1", anyone())],
    "GET /static/<path:filename>": [("/static/ladder.css", anyone()), ("/static/../../uploads/1.log", anyone(404))],
    "GET /tournaments": [("/tournaments", anyone())],
    "GET /tournaments/<int:number>": [
        ("/tournaments/{round}", anyone()),
        ("/tournaments/{unfinished}", anyone()),
        ("/tournaments/{final}", anyone(404)),
    ],
    "GET /tournaments/<int:number>/pairings/<int:pairing>": [
        ("/tournaments/{round}/pairings/0", anyone()),
        ("/tournaments/{unfinished}/pairings/0", anyone()),
        ("/tournaments/{final}/pairings/0", anyone(404)),
    ],
    "GET /bots/<slug>": [("/bots/{bot}", anyone(), FAULT), ("/bots/{bot}?tournament={final}", anyone(404))],
    "GET /tournaments/<int:number>/pairings/<int:pairing>/reversed": [
        ("/tournaments/{round}/pairings/0/reversed", anyone(), FAULT),
        ("/tournaments/{unfinished}/pairings/0/reversed", anyone()),
        ("/tournaments/{final}/pairings/0/reversed", anyone(404)),
    ],
    "GET /bots/<slug>/<any(rated, unrated, tournaments):kind>/<int:number>": [
        ("/bots/{bot}/rated/1", anyone(), FAULT),
        ("/bots/{bot}/unrated/1", anyone()),
        ("/bots/{bot}/tournaments/{unfinished}", anyone()),
        ("/bots/{bot}/tournaments/{final}", anyone(404)),
    ],
    "GET /games/<int:number>": [
        ("/games/{game}", anyone(), FAULT),
        ("/games/{unfinished_game}", anyone(403)),
        ("/games/{final_game}", anyone(404)),
    ],
    "GET /games/<int:number>/review": [("/games/{game}/review", anyone(404))],
    "GET /teams/<int:number>": [("/teams/{team}", anyone())],
    "GET /queue": [("/queue", anyone())],
    "GET /contest": [("/contest", anyone())],
    "GET /contest.toml": [("/contest.toml", anyone())],
    "GET /kits/<language>.zip": [("/kits/python.zip", anyone()), ("/kits/cobol.zip", anyone(404))],
    "GET /join": [("/join", anyone())],
    "POST /join": [("/join", anyone(401))],
    "GET /team": [("/team", members_only(), FAULT)],
    "POST /team/submissions": [("/team/submissions", members_only(303))],
    "GET /team/submissions/<int:number>": [("/team/submissions/1", owner_only(), BUILD_LOG)],
    "POST /team/versions/<int:number>/activate": [("/team/versions/2/activate", owner_only(303))],
    "POST /team/challenges": [("/team/challenges", members_only(303))],
    "GET /team/challenges/<int:number>": [
        ("/team/challenges/{challenge}", owner_only()),
        ("/team/challenges/{final}", NO_MEMBER),
    ],
    "POST /team/reviews": [("/team/reviews", members_only(303))],
    "GET /team/reviews/<int:number>": [("/team/reviews/1", owner_only())],
    "GET /team/games": [("/team/games?result=forfeited", members_only(), FAULT), ("/team/games", members_only())],
    "GET /team/games/<int:number>/log": [
        ("/team/games/{game}/log", members_only(), BOT_LOG),
        ("/team/games/{game}/log?whole=1", members_only(), BOT_LOG),
        ("/team/games/{unfinished_game}/log", NO_MEMBER),
        ("/team/games/{final_game}/log", NO_MEMBER),
    ],
    "POST /team/tokens/<int:number>/revoke": [("/team/tokens/{token}/revoke", owner_only(303))],
    "POST /api/v1/join": [("/api/v1/join", anyone(401))],
    "POST /api/v1/submissions": [("/api/v1/submissions", members_only(202))],
    "GET /api/v1/submissions/<int:number>": [("/api/v1/submissions/1", owner_only(), FAULT)],
    "GET /api/v1/submissions/<int:number>/log": [("/api/v1/submissions/1/log", owner_only(), BUILD_LOG)],
    "GET /api/v1/team": [("/api/v1/team", members_only(), FAULT)],
    "PUT /api/v1/team/active": [("/api/v1/team/active", owner_only())],
    "GET /api/v1/tokens": [("/api/v1/tokens", members_only())],
    "DELETE /api/v1/tokens/<int:number>": [("/api/v1/tokens/{token}", owner_only(204))],
    "POST /api/v1/challenges": [("/api/v1/challenges", members_only(202))],
    "GET /api/v1/challenges": [("/api/v1/challenges", members_only())],
    "GET /api/v1/challenges/<int:number>": [
        ("/api/v1/challenges/{challenge}", owner_only()),
        ("/api/v1/challenges/{final}", NO_MEMBER),
    ],
    "POST /api/v1/reviews": [("/api/v1/reviews", members_only(202))],
    "GET /api/v1/reviews/<int:number>": [("/api/v1/reviews/1", owner_only())],
    "GET /api/v1/games": [
        ("/api/v1/games", members_only(), FAULT),
        ("/api/v1/games?tournament={final}", members_only()),
        ("/api/v1/games?tournament={unfinished}", members_only()),
    ],
    "GET /api/v1/games/<int:number>": [
        ("/api/v1/games/{game}", members_only(), FAULT),
        ("/api/v1/games/{challenge_game}", owner_only()),
        ("/api/v1/games/{unfinished_game}", NO_MEMBER),
        ("/api/v1/games/{final_game}", NO_MEMBER),
    ],
    "GET /api/v1/games/<int:number>/printed": [
        ("/api/v1/games/{game}/printed", members_only(), BOT_LOG),
        ("/api/v1/games/{unfinished_game}/printed", NO_MEMBER),
        ("/api/v1/games/{final_game}/printed", NO_MEMBER),
    ],
    "GET /api/v1/games/<int:number>/log": [
        ("/api/v1/games/{game}/log", members_only(), BOT_LOG),
        ("/api/v1/games/{unfinished_game}/log", NO_MEMBER),
        ("/api/v1/games/{final_game}/log", NO_MEMBER),
    ],
    **{
        f"GET /api/v1/{name}": [(f"/api/v1/{name}", anyone())]
        for name in ("leaderboard", "queue", "season", "health", "openapi.json")
    },
}
BODY = {"code": "WRONG", "name": "eve", "team": "third", "version": 2}


class Planted(Simulation):
    """Real hands, and the owner forfeits whenever it has seat 0, unless `winner` names the team that wins all."""

    winner = None

    def record(self, seats, leg):
        game = _played()
        if self.winner:
            return game._replace(winner=int(seats[1].name == self.winner))
        return synthetic.forfeited(game, 0, "crash", f"said {FAULT}") if seats[0].name == "owner" else game


@cache
def _played():
    return synthetic.play(synthetic.PRESETS["standard"], synthetic.Deals(bytes(32), "key", 0), 0)


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    """Two homes that differ only in what nobody may see: an unpublished final's result, and unfinished games' cards."""
    folder = tmp_path_factory.mktemp("access")
    ladder = Planted(folder / "first", builds_an_hour=100_000, versions_a_day=100_000, guesses_a_minute=100_000)
    context, home = ladder.context, ladder.context.home
    tokens = {"nobody": None, **{who: ladder.join("other" if who == "other" else "owner") for who in WHO[1:]}}
    owner, spare = members.member_with(context, tokens["owner"]), ladder.member("owner")
    members.revoke_own(context, owner, members.member_with(context, tokens["revoked"]).token_id)
    ladder.enter("owner")
    bot, other, third = (ladder.enter(name) for name in ("owner", "other", "third"))
    uploads.receive(context, owner, io.BytesIO(SOURCE.encode()))
    home.upload_log(1).write_text(BUILD_LOG)
    with context.store() as store:
        stored_uploads.mark(store, stored_uploads.get(store, 1), "failed", None, FAULT, 1)
        made = {
            name: playing.create(store, purpose, owner.team, round_robin(bots), 4, mirrored=True)
            for name, purpose, bots in [("round", "round", [bot, other]), ("unfinished", "round", [bot, other])]
        }
        made["challenge"] = tournaments.get(store, challenges.challenge(context, owner, "third").id)
        made["final"] = playing.create(store, "final", None, round_robin([bot, other, third]), 4, mirrored=True)
        stored_season.change(store, final=made["final"].id)
        assert versions.get(store, bot.id).number == 2
    for name, one in made.items():
        home.log(one.id, bot.id).parent.mkdir(parents=True)
        home.log(one.id, bot.id).write_text("".join(f"\x1e0.0.{leg} 1 1 aaaa\x1e{BOT_LOG}\n" for leg in (0, 1)))
        if name in ("round", "challenge"):
            ladder.play(context, one.id)
    reviews.ask(context, owner)
    homes = [home, Home(shutil.copytree(home.root, folder / "second"))]
    for one, winner in zip(homes, ("owner", "other"), strict=True):
        hidden = pack_hands(hand._replace(deck=bytes(Random(winner).sample(hand.deck, 52))) for hand in _played().hands)
        ladder.record = lambda seats, leg, hidden=hidden: _played()._replace(packed_hands=hidden)
        ladder.play(Context(one), made["unfinished"].id, finish=False)
        del ladder.record
        ladder.winner = winner
        ladder.play(Context(one), made["final"].id)
    ids = {name: one.id for name, one in made.items()} | {f"{name}_game": one.first_game for name, one in made.items()}
    ids |= {"game": made["round"].game_id(0, 0, 1), "bot": bot.id, "team": owner.team, "token": spare.token_id}
    secrets = [made[name].secret.hex() for name in ("unfinished", "final")]
    apps = [create_app(one, ladder=replace(ladder.ladder, context=Context(one))) for one in homes]
    return SimpleNamespace(ladder=ladder, apps=apps, tokens=tokens, ids=ids, secrets=secrets, folder=folder)


def on_a_copy(contest, folder):
    home = Home(shutil.copytree(contest.ladder.context.home.root, folder / "copy"))
    return create_app(home, ladder=replace(contest.ladder.ladder, context=Context(home)))


def ask(app, method, address, token, csrf=True):
    client = app.test_client()
    if address.startswith("/api/"):
        return client.open(
            address, method=method, json=BODY, headers={"Authorization": f"Bearer {token}"} if token else {}
        )
    if token:
        client.set_cookie("arena_token", token)
    if method == "GET":
        return client.get(address)
    form = {"csrf_token": re.search(r'name="csrf_token" value="(.*?)"', client.get("/join").text)[1]} if csrf else {}
    return client.post(address, data={**BODY, **form, "archive": (io.BytesIO(b"zip"), "bot.zip")})


def test_every_route_has_a_row(contest):
    rules = contest.apps[0].url_map.iter_rules()
    assert {f"{method} {rule}" for rule in rules for method in rule.methods - {"HEAD", "OPTIONS"}} == set(TABLE)


@pytest.mark.parametrize("route", TABLE)
def test_who_gets_what(contest, route, tmp_path):
    method = route.split()[0]
    app = contest.apps[0] if method == "GET" else on_a_copy(contest, tmp_path)
    for address, statuses, *shown in TABLE[route]:
        address = address.format(**contest.ids)
        for who, status in zip(WHO, statuses, strict=True):
            answer = ask(app, method, address, contest.tokens[who])
            text = answer.data.decode(errors="replace")
            assert answer.status_code == status, (who, address, text)
            assert not [
                one for one in (SOURCE, *contest.secrets, *filter(None, contest.tokens.values())) if one in text
            ]
            assert all(one in text for one in shown) if who == "owner" else not any(one in text for one in PRIVATE)
            assert "default-src 'none'" in answer.headers["Content-Security-Policy"]
            if status >= 400 and address.startswith("/api/"):
                assert answer.json["message"]
            if method == "GET" and answer.mimetype != "application/zip":
                twin = ask(contest.apps[1], method, address, contest.tokens[who]).text
                assert without_form_tokens(text) == without_form_tokens(twin), (who, address)


@pytest.mark.parametrize("game", ["unfinished_game", "final_game", "challenge_game"])
def test_a_game_that_a_team_may_not_fetch_is_not_reviewed_for_it(contest, game):
    other = members.member_with(contest.ladder.context, contest.tokens["other"])
    with pytest.raises(NotFoundError):
        reviews.ask(contest.ladder.context, other, contest.ids[game])


def without_form_tokens(text):
    return re.sub(r'name="csrf_token" value=".*?"', "", text)


def test_publishing_shows_what_was_withheld(contest, tmp_path):
    app = on_a_copy(contest, tmp_path)
    with app.config["LADDER"].context.store() as store:
        stored_season.change(store, state="final")
    publish(app.config["LADDER"].context)
    assert [ask(app, "GET", "/api/v1/leaderboard", None).json[0][key] for key in ("bot", "wins")] == ["owner", 8]
    for address in ("/tournaments/{final}", "/games/{final_game}", "/api/v1/games/{final_game}"):
        assert ask(app, "GET", address.format(**contest.ids), contest.tokens["owner"]).status_code == 200


def test_no_form_works_without_its_token_and_no_cookie_opens_the_api(contest):
    app, token = contest.apps[0], contest.tokens["owner"]
    for route, ((address, *_), *_) in TABLE.items():
        if route.startswith("POST") and "/api/" not in route:
            assert ask(app, "POST", address.format(**contest.ids), token, csrf=False).status_code == 400
    client = app.test_client()
    client.set_cookie("arena_token", token)
    assert (client.get("/team").status_code, client.get("/api/v1/team").status_code) == (200, 401)


@pytest.mark.slow
def test_generated_requests_find_no_server_error(contest, tmp_path):
    import schemathesis
    from hypothesis import HealthCheck, given, seed, settings
    from hypothesis.configuration import set_hypothesis_home_dir
    from schemathesis.checks import not_a_server_error
    from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

    set_hypothesis_home_dir(tmp_path)
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", on_a_copy(contest, tmp_path))
    checks, statuses = [not_a_server_error, response_schema_conformance, content_type_conformance], set()

    def send(case):
        token = contest.tokens["other" if case.method == "DELETE" else "owner"]  # The owner's must not be revoked.
        statuses.add(case.call_and_validate(headers={"Authorization": f"Bearer {token}"}, checks=checks).status_code)

    for operation in (found.ok() for found in schema.get_all_operations()):
        takes_input = operation.path_parameters or operation.query or operation.body
        for mode in schemathesis.GenerationMode if takes_input else [schemathesis.GenerationMode.POSITIVE]:
            trial = given(operation.as_strategy(mode))(lambda case: send(case))
            seed(17)(
                settings(max_examples=25, database=None, deadline=None, suppress_health_check=list(HealthCheck))(trial)
            )()
    assert statuses >= {200, 202, 400, 401, 404}
