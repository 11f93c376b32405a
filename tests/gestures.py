"""Drives an editor by the messages that the browser sends."""


def do(editor, action, source=None, target=None):
    """Send a gesture, and return the message that the user would see."""
    turn = editor._view["turn"]
    editor._handle_custom_msg({"action": action, "source": source, "target": target}, [])
    assert editor._view["turn"] == turn + 1
    assert not editor._view["message"].startswith("That failed")
    return editor._view["message"]
