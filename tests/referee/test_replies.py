"""Replies as a hostile or broken bot might write them."""

import pytest

from tests.referee.fuzzing import check_plain_reading, fuzz


def test_a_mangled_reply_does_what_protobufs_reading_of_it_would():
    seen = fuzz(seed=1, replies=2500)
    assert min(seen[kind] for kind in ("plain", "refused", "played", "illegal_move", "protocol_error")) > 0, seen


@pytest.mark.parametrize(("length", "plain"), [("09", True), ("89808000", True), ("8980808001", False)])
def test_a_length_is_read_whole_or_left_to_protobuf(length, plain):
    assert check_plain_reading(bytes.fromhex(f"12{length}0a070d010000001001")) == plain
