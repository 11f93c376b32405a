// Forms whose fields Python describes, and the dialog for printing.

let listsMade = 0;

// Each input returns a function that reads its value.
const INPUTS = {
  text(row, field, value) {
    const input = element("input", "", row, { value: value ?? "", placeholder: field.hint ?? "" });
    return () => input.value.trim();
  },

  switch(row, field, value) {
    const input = element("input", "", row, { type: "checkbox", checked: Boolean(value) });
    return () => input.checked;
  },

  one(row, field, value, options) {
    const select = element("select", "", row, { attributes: { "aria-label": field.label } });
    const own = value && !options.some(([it]) => it === value) ? [[value, value]] : [];
    for (const [it, textContent] of [["", ""], ...options, ...own])
      element("option", "", select, { value: it, textContent });
    select.value = value ?? "";
    return () => select.value;
  },

  several(row, field, value, options) {
    const items = new Set(value ?? []);
    const box = element("span", "sw-chips", row);
    const list = element("datalist", "", row, { id: `sw-options-${++listsMade}` });
    for (const [it] of options) element("option", "", list, { value: it });
    const input = element("input", "", box, { attributes: { list: list.id, "aria-label": field.label } });
    row.htmlFor = input.id = `${list.id}-input`; // or a click on the label would press the first chip

    function show() {
      for (const chip of box.querySelectorAll("button")) chip.remove();
      for (const item of items) {
        const remove = () => (items.delete(item), show(), input.focus());
        input.before(button(box, `${item} ✕`, remove, { name: `Remove ${item}` }));
      }
      input.placeholder = items.size ? "" : field.hint || "Type, or choose";
    }

    // A word will do, if only one name has it, or else only one group.
    function add() {
      const typed = input.value.trim();
      const holding = options.map(([it]) => it).filter((it) => ` ${plain(it)} `.includes(` ${plain(typed)} `));
      const only = [holding.filter((it) => !it.includes(": ")), holding].find((fitting) => fitting.length === 1);
      if (typed) items.add(only && !holding.includes(typed) ? only[0] : typed);
      input.value = "";
      show();
    }

    input.oninput = ({ inputType }) => (inputType === "insertReplacementText" || !inputType ? add() : null);
    input.onkeydown = (event) => {
      if (event.key !== "Enter" || !input.value) return;
      event.preventDefault();
      add();
    };
    show();
    return () => (add(), [...items]);
  },
};

// Draws the fields, and returns a function that reads them. A value of null is too long for a form.
function drawFields(parent, fields, values, options) {
  const readers = new Map();
  const more = element("details", "", parent);
  element("summary", "", more, { textContent: "More options" });
  for (const field of fields.filter(({ key }) => values[key] !== null)) {
    const offered = options[field.options] ?? [];
    if (field.options && !offered.length && !(field.key in values)) continue;
    const row = element("label", "sw-field", more);
    if (field.isMain || field.key in values) more.before(row);
    element("span", "", row, { textContent: field.label });
    readers.set(field.key, INPUTS[field.shape](row, field, values[field.key], offered));
  }
  more.hidden = more.children.length < 2;
  return () => Object.fromEntries([...readers].map(([key, read]) => [key, read()]));
}

// `draw` fills the form, and returns a function that gives the gesture's details. A refusal keeps the form open.
async function openForm(editor, { title, action, index, draw }) {
  const { version } = editor.view; // its numbers mean what was shown when it opened
  const options = (await editor.details)?.options ?? {};
  const box = dialog(editor.root, title);
  const form = element("form", "", box);
  const details = draw(element("div", "sw-fields", form), options);
  const refusal = element("p", "sw-alarm", form, { hidden: true, attributes: { role: "alert" } });
  const foot = element("footer", "", form);

  async function submit(...gesture) {
    const reply = await editor.send(...gesture);
    if (reply && !reply.refusal) return box.close();
    Object.assign(refusal, { hidden: false, textContent: reply?.refusal ?? "There is no answer." });
  }

  if (index !== undefined) {
    button(foot, `Remove the ${action}`, () => submit(`remove ${action}`, { index, version }), {
      className: "sw-danger",
    });
  }
  button(foot, "Cancel", () => box.close());
  element("button", "sw-primary", foot, { textContent: index === undefined ? "Add" : "Save" });
  form.onsubmit = (event) => {
    event.preventDefault();
    submit(action, { index, version, ...details() });
  };
  box.showModal();
  form.querySelector("input, select").focus();
}

// Only what the user has changed is sent, so the rest stays as it was typed in the file.
function changedOnly(read) {
  const first = read();
  return () =>
    Object.fromEntries(Object.entries(read()).filter(([key, it]) => JSON.stringify(it) !== JSON.stringify(first[key])));
}

function openRule(editor, index) {
  const { ruleForms, rules } = editor.panels;
  const { kind, values } = rules[index];
  const draw = (parent, options) => {
    const read = changedOnly(drawFields(parent, ruleForms[kind].fields, values, options));
    return () => ({ target: kind, fields: read() });
  };
  openForm(editor, { title: ruleForms[kind].title, action: "rule", index, draw });
}

function openNewRule(editor, who) {
  const { ruleForms } = editor.panels;
  const draw = (parent, options) => {
    const row = element("label", "sw-field", parent);
    element("span", "", row, { textContent: "Rule" });
    const kinds = element("select", "", row, { attributes: { "aria-label": "Rule" } });
    for (const [value, form] of Object.entries(ruleForms))
      element("option", "", kinds, { value, textContent: form.title });
    const rest = element("div", "sw-fields", parent);
    let read = () => ({ who });
    kinds.onchange = () => {
      const { fields, values } = ruleForms[kinds.value];
      who = read().who ?? who;
      rest.replaceChildren();
      read = drawFields(rest, fields, { ...values, who }, options);
    };
    kinds.onchange();
    return () => ({ target: kinds.value, fields: read() });
  };
  openForm(editor, { title: "Add a rule", action: "rule", draw });
}

function openTable(editor, index) {
  const { tableFields, tables, newTable } = editor.panels;
  const { name, values } = tables[index] ?? { values: newTable };
  const draw = (parent, options) => {
    const all = drawFields(
      parent,
      tableFields.filter(({ key }) => key in values),
      values,
      options,
    );
    const read = name ? changedOnly(all) : all;
    return () => ({ fields: read() });
  };
  openForm(editor, { title: name ? `Table ${name}` : "Add a table", action: "table", index, draw });
}

function openPrinting(editor) {
  const box = dialog(editor.root, "Print", "sw-printing");
  const body = element("div", "sw-columns", box);
  const choices = element("div", "sw-views", body);
  const attributes = { sandbox: "allow-same-origin allow-modals", title: "Preview" };
  const preview = element("iframe", "", body, { attributes });
  const notes = element("p", "sw-alarm", box, { hidden: true, attributes: { role: "alert" } });
  const foot = element("footer", "", box);
  let chosen;

  async function fetchFile(sheet) {
    const reply = await editor.send("print", { target: chosen.view, fields: { sheet } });
    notes.textContent = reply?.refusal ?? reply?.file.notes.join(" ") ?? "There is no answer.";
    notes.hidden = !notes.textContent;
    return reply?.file && new File([Uint8Array.from(atob(reply.file.data), (it) => it.charCodeAt(0))], reply.file.name);
  }

  async function download(sheet) {
    const file = await fetchFile(sheet);
    if (!file) return;
    const link = element("a", "", box, { href: URL.createObjectURL(file), download: file.name });
    link.click();
    link.remove();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  async function choose(view, own) {
    chosen = view;
    for (const other of choices.children) other.setAttribute("aria-pressed", other === own);
    sheet.hidden = !view.hasSheet;
    print.disabled = true;
    const text = await (await fetchFile(false))?.text();
    if (chosen !== view) return;
    preview.onload = () => (print.disabled = !text);
    preview.srcdoc = text ?? "";
  }

  const sheet = button(foot, "Save as a spreadsheet", () => download(true));
  button(foot, "Save the page", () => download(false));
  const print = button(foot, "Print", () => preview.contentWindow.print(), { className: "sw-primary" });
  for (const view of editor.panels.views) {
    const own = button(choices, "", () => choose(view, own), { name: view.title });
    element("b", "", own, { textContent: view.title });
    element("small", "", own, { textContent: view.words });
  }
  box.showModal();
  choices.firstChild.focus();
  choices.firstChild.click();
}
