"""Drives an editor by the messages that the browser sends."""

import json
import time


def do(editor, action, source=None, target=None, **details):
    """Send a gesture, follow any search to its end, and return the message that the user would see."""
    editor._answer({"action": action, "source": source, "target": target, **details})
    while editor._view["isSearching"]:
        time.sleep(0.01)
        editor._answer({"action": "look", "round": details.get("round", "")})
    return editor._view["message"]


def settle(editor):
    """Look until nothing more is being worked out."""
    while editor._editor.answer({"action": "look"})["isPending"]:
        time.sleep(0.01)
    do(editor, "look")


def spots(editor):
    return json.loads(editor._view["spots"])


def panels(editor):
    return json.loads(editor._view["panels"])


def offers(editor):
    """By the label of each answer, its question."""
    return {label: question for question in editor._view["questions"] for label in question["answers"]}


def answer(editor, start, **details):
    """Press the first answer that starts so."""
    label, question = next(offer for offer in offers(editor).items() if offer[0].startswith(start))
    return do(editor, "answer", question["key"], label, **details)
