// Making elements. Users' text only ever goes into textContent, values and attributes.

function element(name, className, parent, properties = {}) {
  const { attributes = {}, ...rest } = properties;
  const made = Object.assign(document.createElement(name), { className }, rest);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  return parent.appendChild(made);
}

function button(parent, label, onclick, { title, className = "", name } = {}) {
  const attributes = { ...(title && { title }), ...(name && { "aria-label": name }) };
  return element("button", className, parent, { type: "button", textContent: label, onclick, attributes });
}

// The HTML was escaped by Python. A list that the user has opened stays open.
function fill(box, html) {
  const open = new Set([...box.querySelectorAll("details[open]")].map((list) => list.dataset.name));
  box.innerHTML = html;
  for (const list of box.querySelectorAll("details")) list.open = open.has(list.dataset.name);
}

// Tabs of [key, label]. The arrow keys go from one to the next.
function tabs(parent, name, choose) {
  const list = element("div", "sw-tabs", parent, { attributes: { role: "tablist", "aria-label": name } });
  let made = "";
  list.onkeydown = ({ key, target }) => {
    const next = { ArrowLeft: target.previousSibling, ArrowRight: target.nextSibling }[key];
    next?.focus();
    next?.click();
  };
  return function show(entries, chosen) {
    if (made !== JSON.stringify(entries)) {
      made = JSON.stringify(entries);
      list.replaceChildren();
      for (const [key, label] of entries) button(list, label, () => choose(key)).setAttribute("role", "tab");
    }
    entries.forEach(([key], number) => list.children[number].setAttribute("aria-selected", key === chosen));
    list.hidden = entries.length < 2;
  };
}

// A modal dialog, which is removed when it closes.
function dialog(root, title, className = "") {
  const box = element("dialog", `sw-dialog ${className}`, root, { attributes: { "aria-label": title } });
  const top = element("header", "", box);
  element("h2", "", top, { textContent: title });
  button(top, "✕", () => box.close(), { name: "Close", className: "sw-quiet" });
  box.onclose = () => {
    box.remove();
    if (!root.contains(document.activeElement)) root.focus({ preventScroll: true });
  };
  return box;
}
