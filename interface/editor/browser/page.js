// The transport in a page of its own. It looks every second, for other tabs and for files that change.

const editor = new Editor(document.body, {
  silence: "The editor has ended. Every finished move is saved. To go on, run seatwise edit again.",
  idle: 1000,
  async send(gesture) {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(gesture) };
    const response = await fetch(`gesture${location.search}`, request);
    if (response.status === 403) throw new Error("another server has this port now");
    if (!response.ok) return { refusal: "That failed. The terminal may say why." };
    const reply = await response.json();
    if (reply.view) document.title = `${reply.view.title} · Seatwise`;
    return reply;
  },
  save: () => editor.say(editor.view.saving[1]),
});
element("link", "", document.head, { rel: "icon", href: "data:," }); // or the browser asks for one, without the token
editor.root.focus();
editor.look();
