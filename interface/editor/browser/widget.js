// The transport in a notebook. Views come as the widget's state, and the rest of each reply as a message.

function render({ model, el }) {
  const awaited = new Map(); // by number
  const editor = new Editor(el, {
    silence:
      "The kernel does not answer. If it is busy, this is done once it is free. If it has ended, run this cell again.",
    send: (gesture) =>
      new Promise((resolve) => {
        const number = Math.random();
        awaited.set(number, resolve);
        model.send({ ...gesture, number });
      }),
    save() {
      const modifier = /Mac/.test(navigator.platform) ? { metaKey: true } : { ctrlKey: true };
      const keys = { key: "s", code: "KeyS", keyCode: 83, ...modifier };
      el.dispatchEvent(new KeyboardEvent("keydown", { ...keys, bubbles: true, cancelable: true }));
    },
  });
  editor.root.dataset.lmSuppressShortcuts = "true"; // JupyterLab would take the editor's keys for the cell
  element("style", "", editor.root, { textContent: `.${model.get("_still_class")} { display: none }` });
  const show = () => editor.show(model.get("_view"));
  const hear = (reply) => {
    awaited.get(reply.number)?.(reply);
    awaited.delete(reply.number);
  };
  model.on("change:_view", show);
  model.on("msg:custom", hear);
  show();
  return () => {
    editor.close();
    model.off("change:_view", show);
    model.off("msg:custom", hear);
  };
}

export default { render };
