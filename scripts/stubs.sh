#!/usr/bin/env bash
# Generate the protocol's Python stubs under $2 (default: the checkout), with the tools in the environment $1.
# The .proto goes beside them so that an installed arena can hand it to starter kits.
set -euo pipefail
tools=$1
out=${2:-.}
proto=arena/protocol/v1/referee.proto
"$tools/bin/python" -m grpc_tools.protoc -I protos --plugin=protoc-gen-mypy="$tools/bin/protoc-gen-mypy" \
  --python_out="$out" --grpc_python_out="$out" --mypy_out=quiet:"$out" "$proto"
cp "protos/$proto" "$out/$proto"
