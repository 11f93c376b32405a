"""The command `edit`: the editor in a browser."""

import threading
import webbrowser
from importlib.util import find_spec
from pathlib import Path

import seatwise as sw
from seatwise.cli import terminal
from seatwise.cli.arguments import Commands, Options, command
from seatwise.cli.replies import Exit
from seatwise.models.common.errors import needs_extra


def add_commands(commands: Commands) -> None:
    parser = command(commands, "edit", edit, problem=False)
    parser.add_argument("problem", help="a YAML or JSON file; or a guest list, beside which a problem is started")
    parser.add_argument("plan", nargs="?", help="the solution's file to keep (default: PROBLEM-plan.json)")
    parser.add_argument("--time-limit", type=float, default=10, metavar="SECONDS", help="for each search (default: 10)")
    parser.add_argument("--port", type=int, default=0, metavar="N", help="to listen on (default: any that is free)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def edit(options: Options) -> int:
    """Change a plan, its rules and its tables in a browser, and print it."""
    if not all(map(find_spec, ("flask", "waitress", "ruamel"))):
        raise sw.InputError(needs_extra("the editor needs a web server", "editor"))
    if not 0 <= options.port < 2**16:
        raise sw.InputError(f"expected a number up to 65535, not {options.port}", ("port",))
    from seatwise.editor.editor import Editor
    from seatwise.editor.problem_file import problem_at
    from seatwise.editor.server import Server

    path = problem_at(options.problem)
    plan = options.plan or Path(path).with_name(f"{path.stem}-plan.json")
    server = Server(Editor(path, None, plan, options.time_limit), options.port)
    terminal.say([f"Editing {path}. Every move is saved to {plan}. Press Ctrl-C to end.", server.address])
    if not options.no_browser:  # a browser in the terminal does not return, and must be served meanwhile
        threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
    server.run()
    return Exit.YES
