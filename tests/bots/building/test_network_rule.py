"""The address rule, on addresses that are only ever text here."""

import pytest

from arena.bots.building.network.rule import NetworkRule, checked_places, places_in
from arena.errors import InputError

PUBLIC, PUBLIC_6 = "11.22.33.44", "2a00:1111::1"
PRIVATE = [
    *("127.0.0.1", "127.9.9.9", "0.0.0.0", "10.1.2.3", "172.16.0.1", "172.31.255.255", "192.168.1.1", "100.64.0.1"),
    *("198.18.0.1", "192.0.2.1", "224.0.0.1", "240.0.0.1", "255.255.255.255"),
    *("::1", "::", "fd00::1", "fec0::1", "ff02::1", "::127.0.0.1", "::ffff:127.0.0.1", "::ffff:10.0.0.1"),
    *("64:ff9b::10.0.0.1", "2002:7f00:1::"),
]


def rule(mirrors=None, hosts=None, own=()):
    return NetworkRule(*(checked_places("--flag", typed) if typed else "" for typed in (mirrors, hosts)), own)


@pytest.mark.parametrize("address", [PUBLIC, PUBLIC_6, "172.32.0.1", f"::ffff:{PUBLIC}", f"64:ff9b::{PUBLIC}"])
def test_a_public_address_is_allowed(address):
    assert rule().refusal("packages.example", 443, [address]) is None


@pytest.mark.parametrize("address", PRIVATE)
def test_a_name_is_refused_if_any_of_its_addresses_is_not_public(address):
    assert "--build-mirror" in rule().refusal("packages.example", 443, [PUBLIC, address])
    assert "--build-mirror" in rule(hosts="packages.example").refusal("packages.example", 443, [address])


@pytest.mark.parametrize("address", ["169.254.1.1", "fe80::1%eth0", "::ffff:169.254.1.1"])
def test_no_setting_opens_a_link_local_address(address):
    assert "link-local" in rule("mirror.example, 0.0.0.0/0, ::/0").refusal("mirror.example", 80, [address])


def test_this_machines_own_public_address_is_refused():
    assert "on this machine" in rule(own=[PUBLIC]).refusal("packages.example", 443, [PUBLIC])


def test_a_name_with_no_address_must_be_listed():
    assert "no address" in rule().refusal("packages.example", 443, [])
    assert rule(hosts="packages.example").refusal("packages.example", 443, []) is None


@pytest.mark.parametrize(
    ("mirror", "host", "port", "allowed"),
    [
        ("mirror.example", "Mirror.Example.", 443, True),
        ("mirror.example", "mirror.example", 22, False),
        ("mirror.example", "other.example", 443, False),
        ("mirror.example:8080", "mirror.example", 8080, True),
        ("mirror.example:8080", "mirror.example", 443, False),
        ("*.example", "a.b.example", 80, True),
        ("*.mirror.example", "notmirror.example", 80, False),
        ("10.0.0.0/8", "any.example", 80, True),
        ("10.0.0.6", "any.example", 80, False),
        ("10.0.0.5:3141", "10.0.0.5", 3141, True),
    ],
)
def test_a_mirror_opens_only_its_own_host_and_port(mirror, host, port, allowed):
    assert (rule(mirror).refusal(host, port, ["10.0.0.5"]) is None) is allowed


def test_a_list_of_hosts_shuts_out_all_others_before_their_names_are_looked_up():
    narrow = rule("mirror.example", "packages.example")
    for host in ("packages.example", "mirror.example"):
        assert narrow.may_look_up(host, 443) and narrow.refusal(host, 443, [PUBLIC]) is None
    assert "--build-hosts" in narrow.refusal("other.example", 443, [PUBLIC])
    assert not narrow.may_look_up("other.example", 443)


@pytest.mark.parametrize(
    "typed",
    [
        "a.example:81,[fd00::1]:82",
        " [FD00::1]:82 ;  A.Example.:81, ",
        ["https://ann:secret@a.example:81/simple/", "http://[fd00::1]:82"],
    ],
)
def test_hosts_are_read_as_people_type_them(typed):
    assert checked_places("--build-hosts", typed) == "[fd00::1]:82,a.example:81"


@pytest.mark.parametrize(
    "typed", ["", [], 8080, "a.example:http", "a:0", "a:99999", "*", "10.0.0", "10.0.0.0/33", "a$b"]
)
def test_what_is_no_host_is_refused(typed):
    with pytest.raises(InputError, match="--build-hosts"):
        checked_places("--build-hosts", typed)


def test_an_index_at_a_private_address_opens_that_address_and_port_alone():
    addresses = {"index.example:443": ["10.0.0.1"], "cloud.example:443": ["169.254.0.1"]}
    mirrored = NetworkRule(indexes=addresses.keys, resolve=addresses.get)
    assert mirrored.refusal("files.example", 443, ["10.0.0.1"]) is None
    assert "private" in mirrored.refusal("index.example", 22, ["10.0.0.1"])
    assert "private" in mirrored.refusal("files.example", 443, ["10.0.0.1", "10.0.0.2"])
    assert "link-local" in mirrored.refusal("cloud.example", 443, ["169.254.0.1"])
    narrowed = NetworkRule(hosts="other.example", indexes=addresses.keys, resolve=addresses.get)
    assert "--build-hosts" in narrowed.refusal("index.example", 443, ["10.0.0.1"])


def test_a_web_address_names_one_host_and_port():
    text = "https://ann:p@A.example/x,direct|sparse+http://[::1]:81/ http://b.example http://*.example http://c:x /opt"
    assert places_in(text) == {"a.example:443", "[::1]:81", "b.example:80"}


def test_a_named_index_is_a_mirror_and_lets_no_other_name_be_looked_up():
    narrowed = NetworkRule(hosts="other.example", named=["10.0.0.1:3141"])
    assert narrowed.may_look_up("10.0.0.1", 3141) and narrowed.refusal("10.0.0.1", 3141, ["10.0.0.1"]) is None
    assert narrowed.refusal("10.0.0.1", 80, ["10.0.0.1"])
    assert not narrowed.may_look_up("message.example", 3141)
