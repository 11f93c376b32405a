// Finding spots: by what is typed, and by party.

// This order overlooks case and accents, and knows that Ł is an L and Ø an O.
const LETTERS = new Intl.Collator("en", { sensitivity: "base" });
const PLAIN = [..."abcdefghijklmnopqrstuvwxyz", "ss", "ae", "oe"];
const plainLetters = new Map([
  ["ı", "i"],
  ["’", "'"],
]);

function plainLetter(letter) {
  if (!plainLetters.has(letter)) plainLetters.set(letter, PLAIN.find((p) => !LETTERS.compare(p, letter)) ?? letter);
  return plainLetters.get(letter);
}

function plain(text) {
  return text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^\0-\x7f]/gu, plainLetter);
}

// The spots whose seat, name or traits hold the phrase, in which 1 is not the start of 12; or failing that, its words.
function matching(spots, query) {
  const words = plain(query).split(/\s+/).filter(Boolean);
  if (!words.length) return [];
  const texts = spots.map((spot) => [spot.key, plain(`${spot.label}; ${spot.title ?? ""}`)]);
  const keysWhere = (holds) => texts.filter(([, text]) => holds(text)).map(([key]) => key);
  const phrase = words.join(" ");
  const isWhole = (rest) => !/\d\d/.test(phrase.at(-1) + rest.charAt(0));
  const close = keysWhere((text) => text.split(phrase).slice(1).some(isWhole));
  return close.length ? close : keysWhere((text) => words.every((word) => text.includes(word)));
}

// Each selected guest's smallest party; or, if that adds nobody, their next larger one.
function withParties(spots, selected) {
  const chosen = spots.filter((spot) => selected.has(spot.key));
  const depth = Math.max(0, ...chosen.map((spot) => spot.parties?.length ?? 0));
  for (let rank = 0; rank < depth; rank++) {
    const wanted = new Set(chosen.map((spot) => spot.parties?.[rank]));
    const added = spots.filter((spot) => !selected.has(spot.key) && spot.parties?.some((party) => wanted.has(party)));
    if (added.length) return [...selected, ...added.map((spot) => spot.key)];
  }
  return [...selected];
}
