"""Guesses which programs a bot's shell commands start, without running them."""

import os
import re
import shlex
from collections.abc import Container, Iterator
from pathlib import Path

from arena.text import decode

_BRIDGE = "arena.sdk.stdio"  # What follows it is a command.
_PREFIXES = {"exec", "env", "time", "if", "then", "else", "elif", "while", "until", "do", "!", "{"}
_SHELL_WORDS = {
    *("cd", "export", "set", "unset", "exit", "eval", "trap", "umask", "ulimit", "wait", "read", "shift", "type"),
    *("command", "source", "local", "return", "break", "continue", "for", "done", "fi", "case", "esac"),
    *("true", "false", "echo", "printf", "test", "pwd", "kill"),
}


def programs_in(script: str, folder: Path, known: Container[str]) -> Iterator[str]:
    """The programs that a shell command starts, and the `known` ones in the scripts of `folder` that it runs."""
    for program, *arguments in _commands(script):
        if "/" not in program and program not in ("sh", "bash"):
            yield program
            continue
        text = start_of(folder / (program if "/" in program else next(iter(arguments), "")))
        if found := re.match(r"#!\s*(?:\S*/env\s+(?:-S\s+)?|\S*/)([\w.+-]+)", text):
            yield found[1]
        if not found or found[1] in ("sh", "bash"):
            yield from (words[0] for words in _commands(text) if words[0] in known)


def _commands(script: str) -> Iterator[list[str]]:
    """The words of each simple command whose program is spelled out."""
    lexer = shlex.shlex(re.sub(r"(?m)(^|\s)#.*", "", script).replace("\\\n", " "), None, True, ";&|()\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    words: list[str] = []
    try:
        tokens = [*lexer, ";"]
    except ValueError:  # The shell will say what is wrong with the quotes.
        return
    for token in tokens:
        if token and not token.strip(";&|()\n"):
            if words and words[0] not in _SHELL_WORDS and re.fullmatch(r"[A-Za-z][\w.+-]*|[\w. -]*/.+", words[0]):
                yield words
            words = []
        elif words[1:] == ["-m"] and token == _BRIDGE:
            words = []
        elif words or not (token in _PREFIXES or re.match(r"\w+=", token)):
            words.append(token)


def start_of(path: Path) -> str:
    """The start of a text file, or nothing."""
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            start = file.read(20_000)
    except OSError:
        return ""
    return "" if b"\0" in start else decode(start)
