"""Reads a PlayResponse with each list of a Prompt left as the bytes it came in: a bot's hot path.

The referee writes those lists packed, in one piece, and with every number below 128, and must always do so. On the wire
that is the same as a field of bytes, which is several times quicker to parse and to read than a list.
"""

from collections.abc import Callable
from typing import cast

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from arena.protocol.v1 import referee_pb2 as pb

_LISTS = (
    *("hand", "pile", "legal_actions", "legal_cards", "legal_deadwood"),
    *("history_mine", "history_actions", "history_cards"),
)


def response_reader() -> Callable[[bytes], pb.PlayResponse]:
    """Its messages have the fields of the real ones, but are of other classes."""
    file = descriptor_pb2.FileDescriptorProto.FromString(pb.DESCRIPTOR.serialized_pb)
    for field in next(message for message in file.message_type if message.name == "Prompt").field:
        if field.name in _LISTS:
            field.label, field.type = field.LABEL_OPTIONAL, field.TYPE_BYTES
            field.ClearField("type_name")
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    response = message_factory.GetMessageClass(pool.FindMessageTypeByName(pb.PlayResponse.DESCRIPTOR.full_name))
    return cast("type[pb.PlayResponse]", response).FromString
