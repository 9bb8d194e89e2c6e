"""The `arena` command."""

import gc
import sys


def main() -> None:
    # Searching freshly imported modules for garbage, here and again at exit, would add a quarter to a short command.
    gc.set_threshold(50_000)
    try:
        from arena.cli.main import run  # Inside the try, so that an early Ctrl-C shows no traceback either.

        sys.exit(run())
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
