"""Waiting for a bot that someone starts by hand."""

from pathlib import Path

from arena.bots.runtime.endpoint import Endpoint, parse_endpoint
from arena.context import Context, Note
from arena.errors import InputError


def endpoint_for(
    context: Context, attaching: bool, listen: str | None, certificate: Path | None, key: Path | None
) -> Endpoint:
    if not attaching and (listen or certificate or key):
        raise InputError("--listen, --tls-cert and --tls-key are for a bot attached by hand. Add --attach.")
    endpoint = parse_endpoint(listen, certificate, key)
    if endpoint.exposed:
        context.warn("Without --tls-cert and --tls-key, the token and the bot's cards cross the network unencrypted.")
    if endpoint.tls:
        context.note("Using TLS: set ARENA_TLS_CA, for the bot, to the path of the certificate or of its authority.")
    return endpoint


def invite(context: Context, name: str, address: str, token: str) -> None:
    """Tell the user how to start the bot by hand. The message holds the token, so it is kept out of the log."""
    variables = f"  export ARENA_ADDRESS={address}\n  export ARENA_TOKEN={token}"
    context.report(
        Note(f"Waiting for {name}, with its clock off. Start it with these in its environment:\n{variables}")
    )
