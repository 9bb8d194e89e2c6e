// Plumbing: the gRPC stream to the referee. gRPC's headers are slow to compile, so only referee.cpp sees them.
#pragma once

#include <functional>

#include "referee.pb.h"

using Send = std::function<void(const arena::protocol::v1::PlayRequest&)>;
using Receive = std::function<void(const arena::protocol::v1::PlayResponse&, const Send&)>;

// Says hello, and calls `receive` with each message until the stream ends. Returns the process's exit status.
int play(unsigned tables, const Receive& receive);
