"""The short name by which checkpoints and certificates know their problem."""

import hashlib
import json

from seatwise.models.problem.base import Problem


def digest(problem: Problem) -> str:
    """Of what the problem says, whichever version of the file format says it, and however it is printed."""
    content = {key: value for key, value in problem.to_dict().items() if key not in ("format", "print")}
    for rule in content.get("rules", ()):
        if rule["rule"] == "allowed":
            rule.pop("label", None)  # renaming a function changes nothing
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:32]
