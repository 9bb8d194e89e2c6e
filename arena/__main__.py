"""The `arena` command."""

import sys


def main() -> None:
    try:
        from arena.cli.main import run  # Inside the try, so that an early Ctrl-C shows no traceback either.

        sys.exit(run())
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
