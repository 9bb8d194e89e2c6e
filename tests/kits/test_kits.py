"""Every starter kit, from `arena new` to the ladder. Slow: `make test-kits` runs these."""

import json
import os
import re
import select
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue

import grpc
import httpx
import pytest

from arena.bots import kits
from arena.bots.building.cache import BuildCache
from arena.bots.intake import stage
from arena.bots.manifest import read_manifest
from arena.bots.runtime import environment
from arena.protocol.codec import METHOD, SERVICE, rules_message
from arena.protocol.v1 import referee_pb2 as pb
from arena.referee.conditions import Conditions
from arena.rules import PRESETS
from arena.sdk import View
from tests.harness import ROOT, Arena
from tests.kits.conftest import BUILD_SECONDS
from tests.ladder.hosted import decided, only_house_bot, serving

pytestmark = pytest.mark.kits

ESLINT = """
import js from "@eslint/js";
import globals from "globals";
const rules = { "no-unused-vars": ["error", { argsIgnorePattern: "^_" }] };
export default [js.configs.recommended, { languageOptions: { globals: globals.node }, rules }];
"""
JAVAC = (
    """javac -Xlint:all -Werror -proc:none -cp 'target/classes:target/lib/*' -d "$TMPDIR" $(find src -name '*.java')"""
)
LINTERS = {
    "javascript": f"""
        npm install --no-save --no-audit --no-fund eslint@9.39.5 @eslint/js@9.39.5 globals@16.5.0
        echo {shlex.quote(ESLINT)} > eslint.config.js
        npx eslint --max-warnings 0 .""",
    "go": 'gofmt -d . > "$TMPDIR/diff"; cat "$TMPDIR/diff"; test ! -s "$TMPDIR/diff"; go vet ./...',
    "rust": 'cargo fmt --check; cargo clippy --release --target-dir "$HOME/target" -- --deny warnings',
    "cpp": """c++ -std=c++17 -fsyntax-only -Wall -Wextra -Werror -isystem "$HOME/build/plumbing" main.cpp referee.cpp \
        $(pkg-config --cflags grpc++ protobuf)""",
    "java": JAVAC,
    "eaai": JAVAC,
    "stdio": 'perl -wc bot.pl 2>&1 | tee "$TMPDIR/said"; test "$(cat "$TMPDIR/said")" = "bot.pl syntax OK"',
}
# Code to put first in a strategy's discard, after the line that matches: fail if the seed is 13, and think for
# as many milliseconds as the prompt says are left.
TROUBLE = {
    "python": (
        r"def discard.*",
        """
        if view.seed == 13:
            raise ValueError("unlucky")
        __import__("time").sleep(view.time_left)""",
    ),
    "javascript": (
        r"discard\(view\) \{",
        """if (view.prompt.seed === 13) throw new Error("unlucky");
        for (const end = Date.now() + view.prompt.timeLeftMs; Date.now() < end; );""",
    ),
    "go": (
        r"func .* Discard\(.*",
        """
        if view.Seed == 13 { panic("unlucky") }
        for began := now(); now().Sub(began).Milliseconds() < int64(view.TimeLeftMs); {}""",
    ),
    "rust": (
        r"pub fn discard.*",
        """assert!(view.prompt.seed != 13, "unlucky");
        std::thread::sleep(std::time::Duration::from_millis(view.prompt.time_left_ms.into()));""",
    ),
    "cpp": (
        r"Move discard.*",
        """if (view.prompt.seed() == 13) throw std::runtime_error("unlucky");
        const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(view.prompt.time_left_ms());
        while (std::chrono::steady_clock::now() < end) {}""",
    ),
}
# The same for code that prints a line, with the file that it goes in.
PRINTS = {
    "python": ("bot.py", TROUBLE["python"][0], '        print("discarding")'),
    "javascript": ("strategy.js", TROUBLE["javascript"][0], 'console.log("discarding");'),
    "go": ("strategy.go", TROUBLE["go"][0], 'log.Println("discarding")'),
    "rust": ("src/strategy.rs", TROUBLE["rust"][0], 'println!("discarding");'),
    "cpp": ("strategy.h", TROUBLE["cpp"][0], 'std::cout << "discarding" << std::endl;'),
    "java": ("src/main/java/bot/Strategy.java", r"private Move discard.*", 'System.out.println("discarding");'),
    "eaai": (
        "src/main/java/bot/Adapter.java",
        r"public Move decide\(.*",
        'if (prompt.getHandCount() == 11) System.out.println("discarding");',
    ),
    "stdio": (
        "bot.pl",
        r"my \(\$position\) = @_;",
        """print STDERR $position->{decision} eq 'discard' ? "discarding\\n" : "drawing\\n";""",
    ),
}


@pytest.fixture(scope="module", params=["rust", *(name for name in kits.LANGUAGES if name != "rust")])
def language(request):
    """pytest keeps a language's tests together. The slowest starts first."""
    return request.param


def test_it_passes_check_joins_the_ladder_and_beats_random_in_the_sandbox(workshop):
    folder = workshop.new("ladder")
    workshop("check", folder, "--sandbox", "require")
    workshop("submit", folder)
    games = workshop.match("mybot", "random", games=100)
    assert {game["ending"] for game in games} == {"played"}
    assert sum(game["bots"][game["winner"]] == "mybot@1" for game in games) >= 90


def test_downloaded_from_a_ladder_and_uploaded_unchanged_it_is_accepted(workshop, tmp_path):
    """Before the build without the sandbox, whose other paths make Cargo and CMake start the cache afresh."""
    arena = Arena(tmp_path, workshop.arena.env, workshop.arena.program)
    if (cache := workshop.arena.home / "cache").exists():  # The team is called mybot too, and need not compile gRPC.
        shutil.copytree(cache, arena.home / "cache", symlinks=True)
    with serving(only_house_bot(arena), f"ladder-games = 2\nbuild-time = {BUILD_SECONDS}") as server:
        kit = httpx.get(f"{server.url}kits/{workshop.language}.zip", trust_env=False, timeout=60).raise_for_status()
        member = server.members("mybot")["mybot"]
        upload = decided(member, member.post("submissions", content=kit.content).json()["id"], BUILD_SECONDS)
        log = member.get(f"submissions/{upload['id']}/log").text
    if workshop.language == "eaai":  # It is a wrapper with no player, and must say where one goes.
        assert upload["status"] == "failed" and "player/" in log
    else:
        assert upload["status"] == "accepted", log


def test_it_passes_its_linter(workshop):
    folder = workshop.new("lint")
    if workshop.language == "python":
        for command in (["check"], ["format", "--check"]):
            ruff = [sys.executable, "-m", "ruff", *command, "--no-cache", "--config", ROOT / "pyproject.toml"]
            subprocess.run([*ruff, folder], check=True)
        linter = "python -m unittest"
    else:
        linter = LINTERS[workshop.language]
    # As part of a build, the linter has the generated code and the cache.
    manifest = read_manifest(folder)
    build = f"({manifest.build or ':'}\n) || exit\nset -e\n{linter}"
    (folder / "bot.toml").write_text(f"run = {json.dumps(manifest.run)}\nbuild = {json.dumps(build)}\n")
    assert built(workshop, folder).folder.is_dir()


@pytest.mark.parametrize("language", ["rust", "javascript"], indirect=True)
def test_every_dependency_is_pinned_and_no_registry_is_named(workshop):
    folder = workshop.new("attach")
    result = built(workshop, folder).folder
    if workshop.language == "rust":
        pinned, used = (tomllib.loads((result / name).read_text())["package"] for name in ("pinned.lock", "Cargo.lock"))
        assert {crate.pop("source", "REGISTRY") for crate in pinned} == {"REGISTRY"}
        assert pinned == [{key: value for key, value in crate.items() if key != "source"} for crate in used]
    else:
        pinned = json.loads((folder / "package-lock.json").read_text())["packages"]
        assert pinned.pop("")["dependencies"] == json.loads((folder / "package.json").read_text())["dependencies"]
        assert all("integrity" in entry and "resolved" not in entry for entry in pinned.values())
        used = json.loads((result / "node_modules/.package-lock.json").read_text())["packages"]
        assert {name: used[name]["version"] for name in used} == {name: pinned[name]["version"] for name in pinned}


def test_it_attaches_over_tls_past_a_proxy_and_exits_cleanly(workshop, installed, tmp_path):
    program = built(workshop, workshop.new("attach"))
    (certificate, key), (stranger, _) = self_signed(tmp_path / "referee"), self_signed(tmp_path / "stranger")
    tls = ("--tls-cert", certificate, "--tls-key", key)
    with workshop.arena.start("match", "guest", "random", "--attach", "guest", "--games", 2, *tls) as match:
        try:
            settings = {}
            while len(settings) < 2:
                line = match.stderr.readline()
                assert line, "the match ended"
                settings |= dict(re.findall(r"(ARENA_ADDRESS|ARENA_TOKEN)=(\S+)", line))
            with by_hand(program, installed, ARENA_TLS_CA=stranger, **settings) as bot:
                assert bot.wait(120) != 0
            with by_hand(program, installed, ARENA_TLS_CA=certificate, **settings) as bot:
                assert bot.wait(120) == 0, bot.stdout.read()
            assert match.wait(120) == 0
        finally:
            match.kill()
    assert [game["ending"] for game in workshop.arena.games()[-2:]] == ["played", "played"]


@pytest.mark.parametrize("language", TROUBLE, indirect=True)
def test_a_failure_resigns_one_game_and_answers_leave_while_it_thinks(workshop, installed):
    folder = workshop.new("trouble")
    strategy = folder / kits.kit(workshop.language).strategy
    anchor, code = TROUBLE[workshop.language]
    strategy.write_text(re.sub(anchor, lambda found: found[0] + code, strategy.read_text(), count=1))
    if workshop.language == "go":
        (folder / "now.go").write_text('package main\nimport "time"\nvar now = time.Now\n')

    prompts = [discard_prompt(1, 1), discard_prompt(2, 1, seed=13), discard_prompt(3, 60), discard_prompt(4, 900_000)]
    unknown = pb.PlayResponse.FromString(b"\xfa\x01\x00")  # A kind from a later version: field 31.
    with (
        referee(unknown, pb.PlayResponse(update=pb.Update(prompts=prompts))) as (address, requests),
        by_hand(built(workshop, folder), installed, ARENA_ADDRESS=address, ARENA_TOKEN="seat") as bot,
    ):
        hello = requests.get(timeout=120).hello
        assert hello.token == "seat" and hello.tables >= (128 if workshop.language == "python" else 512)
        answers = []
        while len(answers) < 3:  # The fourth decision outlasts the test.
            answers += requests.get(timeout=120).reply.answers
        os.killpg(bot.pid, signal.SIGKILL)
        log = bot.stdout.read()
    assert [(answer.prompt_id, answer.action, answer.card) for answer in answers] == [
        (1, pb.ACTION_DISCARD, pb.CARD_KS),
        (2, pb.ACTION_RESIGN, 0),
        (3, pb.ACTION_DISCARD, pb.CARD_KS),
    ]
    assert "unlucky" in answers[1].reason and "unlucky" in log and "Qh" in log
    assert strategy.name in log or workshop.language == "cpp"  # A C++ exception carries no trace.


def test_without_the_sandbox_it_plays_as_the_python_kit_does_and_its_log_is_sorted_into_games(workshop, tmp_path):
    folder = workshop.new("unconfined")
    file, anchor, code = PRINTS[workshop.language]
    source = re.sub(anchor, lambda found: f"{found[0]}\n{code}\n", (folder / file).read_text(), count=1)
    (folder / file).write_text(source.replace('import (\n\t"math"', 'import (\n\t"log"\n\t"math"'))
    games = workshop.match(folder, "simple", "--sandbox", "off", games=10)
    assert {game["ending"] for game in games} == {"played"}
    game = games[-1]  # Its second leg, so the kit has seat 1.
    rows = workshop.arena.games("--rows", "decisions", "--format", "jsonl", "--tournament", game["tournament"])
    asked = [row for row in rows if (row["game"], row["seat"], row["decision"]) == (game["id"], 1, "discard")]
    log = workshop("logs", "--game", game["id"]).stdout
    printed_at = re.findall(r"--- Hand (\d+), move (\d+)\ndiscarding\n", log)
    assert asked and printed_at == [(str(row["hand"]), str(row["move"])) for row in asked]
    if workshop.language in TROUBLE:
        reference = Arena(tmp_path, program=workshop.arena.program)
        reference("new", "mybot")
        reference("match", "./mybot", "simple", "--games", 10, "--seed", "kits", "--jobs", 1)
        assert [game["hands"] for game in games] == [game["hands"] for game in reference.games()]


def built(workshop, folder):
    cache, submission = BuildCache(workshop.arena.home), stage(folder, folder.parent)
    cache.freeze(submission.folder, submission.digest)
    return cache.program(submission.digest, submission.name, Conditions(sandboxed=True))


@contextmanager
def by_hand(program, installed, **settings):
    """Start a built bot from a shell whose proxy is a socket that nothing may call."""
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        names = ("http_proxy", "https_proxy", "grpc_proxy", "HTTP_PROXY", "HTTPS_PROXY")
        settings |= dict.fromkeys(names, f"http://127.0.0.1:{proxy.getsockname()[1]}")
        settings |= environment.for_play(1 << 30) | {"PATH": f"{installed}:{os.environ['PATH']}"}
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        options = {"cwd": program.folder, "env": settings, "start_new_session": True, **output}
        with subprocess.Popen(program.run, shell=True, **options) as bot:
            try:
                yield bot
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(bot.pid, signal.SIGKILL)
        assert not select.select([proxy], [], [], 0)[0], "the bot called the proxy"


@contextmanager
def referee(*responses):
    """A server that welcomes a bot, sends it `responses`, and queues up all that it says."""
    heard = SimpleQueue()

    def play(requests, _context):
        heard.put(next(requests))
        yield pb.PlayResponse(welcome=pb.Welcome(rules=rules_message(PRESETS["standard"]), tables=128))
        yield from responses
        for request in requests:
            heard.put(request)

    handler = grpc.stream_stream_rpc_method_handler(play, pb.PlayRequest.FromString, pb.PlayResponse.SerializeToString)
    server = grpc.server(ThreadPoolExecutor(1), [grpc.method_handlers_generic_handler(SERVICE, {METHOD: handler})])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield f"127.0.0.1:{port}", heard
    finally:
        server.stop(None).wait()


def discard_prompt(number, time_left_ms, seed=1):
    prompt = View.from_text("Ac 2c 3c 7d 7h 7s Qc Qh Ks 4s 2d", seed=seed)._prompt
    prompt.id, prompt.table, prompt.time_left_ms = number, number, time_left_ms
    return prompt


def self_signed(stem: Path):
    certificate, key = stem.with_suffix(".pem"), stem.with_suffix(".key")
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=referee -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    return certificate, key
