"""The `gpcore` command."""

import argparse
import os
import sys
from contextlib import suppress
from pathlib import Path

from gpcore.ui.paths import SITE

# The environment variables through which the dashboard learns its options.
OPENING_FILE, NO_STORE = "GPCORE_FILE", "GPCORE_NO_STORE"


def main() -> None:
    if sys.argv[1:2] == ["run"]:
        from gpcore.batch import command  # The dashboard starts sooner without it.

        sys.exit(command.main(sys.argv[2:]))
    parser = argparse.ArgumentParser(
        prog="gpcore",
        description="Open the dashboard.",
        epilog="To apply a saved analysis to other files, see gpcore run --help.",
    )
    parser.add_argument("file", nargs="?", type=Path, help="a table, or a saved analysis (.gp)")
    parser.add_argument("--port", type=int, help="by default, the first free one from 8501")
    parser.add_argument(
        "--host", help="this machine's name or address, to let other machines in (no login!)"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--no-store", action="store_true", help="keep no analysis on disk")
    arguments = parser.parse_args()

    flags = ["--server.headless=true"] if arguments.no_browser else []
    if arguments.port is not None:
        if not 0 < arguments.port < 2**16:
            parser.error("the port must be between 1 and 65535")
        flags.append(f"--server.port={arguments.port}")
    if arguments.host:
        allowed = "*" if arguments.host in ("0.0.0.0", "::") else arguments.host
        flags += [f"--server.address={arguments.host}", f"--server.allowedHosts={allowed}"]
        # With an address to show, Streamlit does not ask the internet for one.
        flags.append(f"--browser.serverAddress={'localhost' if allowed == '*' else allowed}")
    if arguments.no_store:
        os.environ[NO_STORE] = "1"
    if arguments.file:
        if not arguments.file.is_file():
            parser.error(f"there is no file {arguments.file}")
        os.environ[OPENING_FILE] = str(arguments.file.resolve())

    import click  # These are slow to import, and --help does not need them.
    from streamlit.web import cli

    sys.argv = ["streamlit", "run", str(SITE / "app.py"), *flags]
    with suppress(click.Abort):  # Ctrl-C is the usual way to stop, and no failure.
        cli.main(standalone_mode=False)


if __name__ == "__main__":
    main()
