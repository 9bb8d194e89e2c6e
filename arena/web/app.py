"""The web application: the results of a home, and with a ladder also its pages and its API."""

from collections.abc import Callable

from flask import Flask

from arena.home import Home
from arena.ladder.hosting import Ladder
from arena.results.visibility import ORGANISER, Viewer
from arena.web import guards, problems, visit
from arena.web.render import STATIC, compile_templates
from arena.web.routes import api, results
from arena.web.routes import ladder as ladder_routes


def create_app(
    home: Home,
    *,
    anonymize: bool = False,
    viewer: Callable[[], Viewer] | None = None,
    ladder: Ladder | None = None,
    https: bool = False,
) -> Flask:
    """The Flask application that serves a home.

    `viewer` says in each request who is reading. By default that is the organiser, or on a ladder the visitor. With
    `https`, browsers are told to send the ladder's cookies over nothing else.
    """
    if viewer is None:
        viewer = visit.ladder_viewer if ladder else lambda: ORGANISER
    app = Flask(__name__, static_folder=STATIC)
    app.config.update(HOME=home, HOME_IS_NEW=not home.database.exists(), VIEWER=viewer, ANONYMIZE=anonymize)
    app.config["LADDER"] = ladder
    compile_templates()
    app.register_blueprint(results.routes)
    app.after_request(guards.set_headers)
    problems.explain_errors(app)
    if ladder:
        app.register_blueprint(ladder_routes.routes)
        app.register_blueprint(api.api.blueprint)
        guards.guard_ladder(app, ladder, https)
    return app
