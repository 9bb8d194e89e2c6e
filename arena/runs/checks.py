"""Checking a bot without submitting it."""

import os
from collections.abc import Callable

from arena.bots.checks.checklist import CheckReport, check_program
from arena.bots.checks.checklist import CheckStep as CheckStep
from arena.bots.parameters import split
from arena.context import Context
from arena.runs.entrants import ReadyBot, make_ready
from arena.settings import Settings


def prepare(context: Context, text: str, settings: Settings) -> ReadyBot:
    """Whoever checks `mybot` has just edited that folder, so here it wins over a submitted bot of the same name."""
    is_here = "/" not in text and (os.path.exists(text) or os.path.exists(split(text)[0]))
    return make_ready(context, f"./{text}" if is_here else text, settings)


def check(bot: ReadyBot, settings: Settings, on_step: Callable[[CheckStep], None] | None = None) -> CheckReport:
    return check_program(bot.built, bot.conditions, on_step, settings.rules)
