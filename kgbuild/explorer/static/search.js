// Suggestions while typing. Without this script the form still leads to the page of results.
const input = document.querySelector(".search input");
const list = document.querySelector(".suggestions");
let pending;

const options = () => [...list.querySelectorAll("a")];
const chosen = () => list.querySelector('[aria-selected="true"]');

function open(isOpen) {
  if (!isOpen) pending?.abort();
  list.hidden = !isOpen;
  input.setAttribute("aria-expanded", isOpen);
  choose(null);
}

function choose(option) {
  options().forEach((one, number) => {
    one.id = `suggestion-${number}`;
    one.setAttribute("aria-selected", one === option);
  });
  input.setAttribute("aria-activedescendant", option?.id ?? "");
  option?.scrollIntoView({ block: "nearest" });
}

async function suggest() {
  if (!input.value.trim()) return open(false);
  pending?.abort();
  choose(null);
  const { signal } = (pending = new AbortController());
  try {
    const response = await fetch(`/search?${new URLSearchParams({ q: input.value, part: 1 })}`, { signal });
    if (!response.ok) throw new Error();
    list.innerHTML = await response.text();
  } catch {
    if (signal.aborted) return;
    list.innerHTML = "<p>The server does not answer. Is it still running?</p>";
  }
  open(true);
}

input.setAttribute("role", "combobox");
input.setAttribute("aria-controls", list.id);
input.setAttribute("aria-autocomplete", "list");
open(false);
input.addEventListener("input", suggest);
input.addEventListener("blur", () => open(false));
list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the list open until the click
input.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const ring = [null, ...options()];
  if (step && list.hidden) suggest();
  else if (step) choose(ring.at((ring.indexOf(chosen()) + step) % ring.length));
  else if (event.key === "Enter" && chosen()) chosen().click();
  else if (event.key === "Escape" && !list.hidden) open(false);
  else return;
  event.preventDefault();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  input.focus();
  input.select();
});
