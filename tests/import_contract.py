"""The import-linter contract in pyproject.toml. Layers could not say it: neither the search nor the checker may
import the other, nor what the other stands on."""

from importlinter import Contract, ContractCheck, fields, output

ROOT = "seatwise."
CONTAINERS = {"models", "solvers"}  # they hold only folders


def is_within(module, folder):
    return f"{module}.".startswith(f"{folder}.")


class Folders(Contract):
    everywhere = fields.StringField()
    may_import = fields.ListField(subfield=fields.StringField())
    exceptions = fields.ListField(subfield=fields.StringField())

    def check(self, graph, verbose):
        lines = [line.split(":") for line in self.may_import]
        faults = []
        for module in sorted({name.removeprefix(ROOT) for name in graph.modules if "." in name} - CONTAINERS):
            innermost = max((folder for folder, _ in lines if is_within(module, folder)), key=len, default=None)
            allowed = [name for folder, names in lines if folder == innermost for name in (folder, *names.split())]
            if not allowed:
                faults.append(f"{module} is in no folder that the contract lists")
            for imported in graph.find_modules_directly_imported_by(ROOT + module):
                imported = imported.removeprefix(ROOT)
                if not any(is_within(imported, folder) for folder in (self.everywhere, *allowed)):
                    faults.append(f"{module} -> {imported}")
        faults = [fault for fault in faults if fault not in self.exceptions]
        return ContractCheck(kept=not faults, metadata={"faults": faults})

    def render_broken_contract(self, check):
        for fault in check.metadata["faults"]:
            output.print_error(fault)
