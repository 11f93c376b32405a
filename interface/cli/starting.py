"""The command `new`: a commented problem to start from, with the sheets that it reads."""

from pathlib import Path

import seatwise as sw
from seatwise.cli import terminal
from seatwise.cli.arguments import Commands, Options, command
from seatwise.cli.replies import Exit
from seatwise.models.common.errors import listing
from seatwise.models.formats.disk import as_file_name, read_bytes, write_atomically
from seatwise.models.formats.yaml_text import yaml_text
from seatwise.models.storage.problems import linked_files

STARTERS = (
    "wedding",
    "dinner",
    "courses",
    "second-round",
    "teams",
    "classroom",
    "exam",
    "exam-rooms",
    "office",
    "theatre",
    "ferry",
    "queens",
)


def add_commands(commands: Commands) -> None:
    parser = command(commands, "new", new, problem=False)
    parser.add_argument("starter", choices=STARTERS)
    meaning = "the YAML file to write, with any sheets beside it (default: print it)"
    parser.add_argument("--output", "-o", action="append", metavar="FILE", help=meaning)


def new(options: Options) -> int:
    """Write a commented problem to start from."""
    starter = Path(__file__).with_name("starters") / f"{options.starter}.yaml"
    sheets = {sheet.name: sheet.read_bytes() for sheet in linked_files(starter)}
    if options.output is None:
        terminal.write(_standing_alone(starter) if sheets else starter.read_text("utf-8"))
        return Exit.YES
    paths = [Path(as_file_name(name)) for name in options.output]
    for path in paths:
        _vet(path, sheets)
    for path in paths:
        write_atomically(path, starter.read_bytes())
        for name, data in sheets.items():
            write_atomically(path.with_name(name), data)
        written = listing([str(path), *(str(path.with_name(name)) for name in sheets)])
        terminal.say([f"Wrote {written}. Edit {'them' if sheets else 'it'}, then run: seatwise solve {path}"])
    return Exit.YES


def _standing_alone(starter: Path) -> str:
    """What is printed has no sheets beside it, and must run all the same."""
    advice = f"# For comments, and sheets to edit, run: seatwise new {starter.stem} --output {starter.name}\n"
    return advice + yaml_text(sw.load(starter).to_dict())


def _vet(path: Path, sheets: dict[str, bytes]) -> None:
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise sw.InputError("a starter is YAML; end the name in .yaml", file=str(path))
    if path.exists():
        raise sw.InputError("this file exists; choose another name, or delete it first", file=str(path))
    for name, data in sheets.items():
        if (sheet := path.with_name(name)).exists() and read_bytes(sheet) != data:
            raise sw.InputError("the starter has a sheet of this name; choose another folder", file=str(sheet))
