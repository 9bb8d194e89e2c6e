"""Reads a bot's shell commands, without running them, for the programs and scripts that they start."""

import os
import re
import shlex
from collections.abc import Container, Iterator
from itertools import groupby
from pathlib import Path, PurePosixPath

from arena.text import decode

_BRIDGE = ["-m", "arena.sdk.stdio"]  # What follows it is a command.
_SEPARATORS = ";&|()\n"
_SHELLS = ("sh", "bash")
_PREFIXES = {"exec", "env", "time", "if", "then", "else", "elif", "while", "until", "do", "!", "{"}
_SHELL_WORDS = {
    *("cd", "export", "set", "unset", "exit", "eval", "trap", "umask", "ulimit", "wait", "read", "shift", "type"),
    *("command", "source", "local", "return", "break", "continue", "for", "done", "fi", "case", "esac"),
    *("true", "false", "echo", "printf", "test", "pwd", "kill"),
}


def programs_in(script: str, folder: Path, known: Container[str]) -> Iterator[str]:
    """The programs that a shell command starts, and the `known` ones in the scripts of `folder` that it runs."""
    for program, *arguments in _programs(script):
        if "/" not in program and program not in _SHELLS:
            yield program
            continue
        text = start_of(folder / (program if "/" in program else next(iter(arguments), "")))
        if found := re.match(r"#!\s*(?:\S*/env\s+(?:-S\s+)?|\S*/)([\w.+-]+)", text):
            yield found[1]
        if not found or found[1] in _SHELLS:
            yield from (words[0] for words in _programs(text) if words[0] in known)


def scripts_called(command: str) -> list[tuple[str, ...]]:
    """The paths that a shell command runs, itself or through a shell."""
    called = []
    for program, *arguments in _commands(command):
        if program in _SHELLS and "-c" in arguments[:-1]:
            called += scripts_called(arguments[arguments.index("-c") + 1])
        elif program in (*_SHELLS, "source", "."):
            files = [word for word in arguments if not word.startswith("-")]
            called += [PurePosixPath(file).parts for file in files[:1]]
        else:
            called.append(PurePosixPath(program).parts)
    return called


def _programs(script: str) -> Iterator[list[str]]:
    """The commands that start a program whose name or path is spelled out."""
    for words in _commands(script):
        if words[0] not in _SHELL_WORDS and re.fullmatch(r"[A-Za-z][\w.+-]*|[\w. -]*/.+", words[0]):
            yield words


def _commands(script: str) -> Iterator[list[str]]:
    """The words of each simple command, from its program on."""
    without_comments = re.sub(r"(?m)(^|\s)#.*", "", script)
    for words in _split(without_comments.replace("\\\n", " ")):
        while words:
            if words[0] in _PREFIXES or re.match(r"\w+=", words[0]):
                words = words[1:]
            elif words[1:3] == _BRIDGE:
                words = words[3:]
            else:
                yield words
                break


def _split(script: str) -> list[list[str]]:
    """A script as commands, and each command as words."""
    lexer = shlex.shlex(script, posix=True, punctuation_chars=_SEPARATORS)
    lexer.whitespace = " \t\r"
    lexer.whitespace_split = True
    lexer.commenters = ""
    try:
        return [list(words) for is_separator, words in groupby(lexer, _is_separator) if not is_separator]
    except ValueError:  # The shell will say what is wrong with the quotes.
        return []


def _is_separator(token: str) -> bool:
    return bool(token) and not token.strip(_SEPARATORS)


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
