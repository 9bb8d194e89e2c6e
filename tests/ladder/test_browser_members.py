"""What a member reads in a browser, behind nginx with TLS and a prefix, when things go wrong as well as right."""

import os
import re

import httpx
import pytest

from tests.harness import Arena, sdk_bot, wait_for
from tests.ladder.hosted import archive, behind_nginx, only_house_bot, serving
from tests.uploads import under, zipped
from tests.web.conftest import browser  # noqa: F401

pytestmark = pytest.mark.slow
CONTEST = "ladder-games = 60\nclock = 12\nseed = 'swordfish'\nbuild-mirror = ['10.1.2.3']\n[rules]\ntarget = 1"
TALKS = "if view.decision is Decision.DISCARD: print('holding', *map(repr, view.hand))"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    arena = only_house_bot(Arena(tmp_path_factory.mktemp("ladder")))
    with serving(arena, CONTEST, "--proxy", "127.0.0.1") as server, behind_nginx(server, "/gin/") as (url, _):
        server.public_url = f"{url}/gin/"
        yield server


@pytest.fixture
def phone(browser, site):  # noqa: F811
    """Opens a phone's page, signed in with this code."""
    contexts = []

    def sign_in(code, name):
        contexts.append(browser.context.browser.new_context(ignore_https_errors=True))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.set_viewport_size({"width": 320, "height": 568})
        page.goto(f"{site.public_url}join")
        page.get_by_label("Code").fill(code)
        page.get_by_label("Your name").fill(name)
        page.get_by_role("button", name="Join").click()
        page.wait_for_url("**/gin/team")
        return page

    yield sign_in
    for context in contexts:
        context.close()


def upload(page, name, content):
    page.get_by_label("Your bot").set_input_files({"name": name, "mimeType": "application/zip", "buffer": content})
    page.get_by_role("button", name="Upload").click()


def test_the_contest_page_gives_an_address_and_a_file_that_work_and_nothing_of_the_organisers(site, phone, arena):
    page = phone(site.invite("Readers")["Readers"], "Ann")
    page.get_by_role("link", name="Contest").first.click()
    page.wait_for_load_state()
    assert f"arena join {site.public_url} CODE" in page.locator("pre").inner_text()
    assert re.search(r"Python 3\.\d+", page.locator("main").inner_text())
    with page.expect_download() as download:
        page.get_by_role("link", name="contest.toml").click()
    download.value.save_as(file := arena.folder / "contest.toml")
    assert "swordfish" not in file.read_text() and "10.1.2.3" not in file.read_text()
    assert "12 s clock" in arena("check", arena.bot("mybot", sdk_bot()), "--contest", file).stdout


def test_a_games_log_and_replay_show_that_games_lines_and_older_games_can_be_reached(site, phone):
    from playwright.sync_api import expect

    page = phone(site.invite("Talkers")["Talkers"], "Bo")
    upload(page, "talker.zip", archive(sdk_bot(TALKS)))
    expect(page.locator("#summary")).to_contain_text("passed")
    wait_for(lambda: site.table().get("Talkers", {}).get("games") == 60)
    page.goto(f"{site.public_url}team")
    versions = page.locator("#versions")
    expect(versions).to_contain_text(f"{site.table()['Talkers']['rating']:.2f}")
    expect(versions).to_contain_text("talker.zip")

    page.goto(f"{site.public_url}team/games")
    page.get_by_role("link", name="Older").click()
    expect(page.locator("tbody th")).to_have_count(10)
    game = page.locator("tbody th").first.inner_text()
    page.get_by_role("link", name="Log").first.click()
    hand, move, held = re.search(r"Hand (\d+), move (\d+)\n(holding.*)", page.locator("pre").inner_text()).groups()

    page.goto(f"{site.public_url}games/{game}#hand={hand}&move={move}")
    expect(page.locator("#printed pre")).to_have_text(held)
    expect(page.locator("#ask code")).to_contain_text(f"arena replay {game} --ladder")
    visitor = httpx.get(f"{site.url}games/{game}", trust_env=False).text
    assert "holding " not in visitor and "--ladder" not in visitor

    def buttons():
        return page.evaluate("[felt.getBoundingClientRect().top, forward.getBoundingClientRect().bottom]")

    top, bottom = buttons()
    page.keyboard.press("End")
    assert bottom - top <= 568 and buttons() == [top, bottom]
    assert page.locator("#discards .named").count() == int(page.locator("#pile small").inner_text().split()[-1])


def test_advice_is_for_someone_who_has_only_a_browser(site, phone):
    from playwright.sync_api import expect

    page = phone(site.invite("Lost")["Lost"], "Cy")
    two = under("a", {"bot.py": sdk_bot()}) | under("b", {"bot.py": sdk_bot(prelude="# Another.")})
    needs_a_tool = archive(manifest='build = "no-such-compiler"\nrun = "./bot"\n')
    for content, words in [(zipped(two), "Upload just one"), (needs_a_tool, "Ask the organiser")]:
        page.goto(f"{site.public_url}team")
        upload(page, "bot.zip", content)
        expect(page.locator("#summary")).to_contain_text(words)
        assert not re.search("arena submit|sudo|Give a folder", page.locator("main").inner_text())


def test_revoking_asks_first_and_the_revoked_member_is_told_and_keeps_the_file(site, phone):
    from playwright.sync_api import expect

    code = site.invite("Quarrel")["Quarrel"]
    revoked, other = phone(code, "Di"), phone(code, "Ed")
    revoked.get_by_label("Your bot").set_input_files({"name": "big.zip", "mimeType": "", "buffer": os.urandom(3 << 20)})
    other.get_by_role("button", name="Revoke").click()  # With no listener, the question is answered with no.
    assert {row["name"] for row in site.arena.json("members")} >= {"Di", "Ed"}
    other.once("dialog", lambda question: question.accept())
    other.get_by_role("button", name="Revoke").click()
    expect(other.get_by_role("button", name="Revoke")).to_have_count(0)

    revoked.get_by_role("button", name="Upload").click()
    expect(revoked.locator("form [role=status]")).to_contain_text("Your access has ended")
    assert revoked.get_by_label("Your bot").evaluate("input => input.files[0].name") == "big.zip"
    expect(revoked.locator("#offline")).to_be_hidden()
    revoked.reload()
    expect(revoked.get_by_role("alert")).to_contain_text("revoked")


def test_visitors_behind_a_proxy_that_writes_addresses_as_ipv6_have_a_limit_each(site):
    def guess(address):
        headers = {"X-Forwarded-For": address}
        return httpx.post(f"{site.url}api/v1/join", json={"code": "x"}, headers=headers, trust_env=False).status_code

    assert [guess("::ffff:127.0.0.8") for _ in range(11)][-2:] == [401, 429]
    assert (guess("127.0.0.8"), guess("::ffff:127.0.0.9")) == (429, 401)
