// Loads a roadmap and the evidence for its arrows into the page, and keeps both in the address.
import { makeMovable } from "./viewport.js";

const roadmap = document.querySelector(".roadmap");
const pending = {};
let reveal;

const part = (selector) => roadmap.querySelector(selector);
const inAddress = (...names) => new URLSearchParams([...new URLSearchParams(location.search)].filter(([name]) => names.includes(name)));

function remember(values) {
  const address = new URL(location);
  for (const [name, value] of Object.entries(values)) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  history.replaceState(null, "", address);
}

// A piece of a page, a message if that fails, or null if a later request for the same path has overtaken it.
async function load(path, parameters) {
  pending[path]?.abort();
  const { signal } = (pending[path] = new AbortController());
  const piece = document.createElement("template");
  let problem = "The server does not answer. Is it still running?";
  try {
    const response = await fetch(`${path}?${parameters}&part=1`, { signal });
    const text = await response.text();
    if (response.ok) return Object.assign(piece, { innerHTML: text }).content;
    problem = `That did not work: ${text}`;
  } catch {
    if (signal.aborted) return null;
  }
  piece.innerHTML = '<p class="drawn notice problem" role="alert"></p>';
  piece.content.firstChild.textContent = problem;
  return piece.content;
}

async function draw() {
  roadmap.setAttribute("aria-busy", true);
  const piece = await load(roadmap.dataset.source, inAddress("confidence", "methods"));
  if (!piece) return;
  roadmap.removeAttribute("aria-busy");
  if (part(".settings")) part(".drawn").replaceWith(piece.querySelector(".drawn")); // the slider keeps the focus
  else roadmap.replaceChildren(piece);
  enliven();
}

function enliven() {
  if (!part(".frame")) return;
  reveal = makeMovable(part(".frame"));
  if (inAddress("from", "to").size === 2) showEvidence(inAddress("from", "to"));
}

async function showEvidence(ends) {
  const piece = await load("/link", ends);
  const panel = part(".evidence");
  if (!piece || !panel) return;
  panel.innerHTML = '<button type="button" class="close" aria-label="Close the evidence">×</button>';
  panel.append(piece);
  panel.hidden = false;
  panel.scrollTop = 0;
  part(".chosen")?.classList.remove("chosen");
  const arrow = [...roadmap.querySelectorAll("svg .arrow")].find((one) => `${endsOf(one)}` === `${ends}`);
  arrow?.classList.add("chosen");
  if (arrow) reveal(arrow);
  return panel;
}

function hideEvidence() {
  if (part(".evidence")?.hidden !== false) return;
  part(".evidence").hidden = true;
  remember({ from: null, to: null });
  part(".chosen")?.focus({ preventScroll: true });
  part(".chosen")?.classList.remove("chosen");
}

const endsOf = (arrow) => new URL(arrow.getAttribute("href"), location).searchParams;

if (roadmap) {
  roadmap.addEventListener("click", async (event) => {
    const arrow = event.target.closest("a.arrow");
    if (event.target.matches(".close")) hideEvidence();
    if (!arrow || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    remember(Object.fromEntries(endsOf(arrow)));
    const panel = await showEvidence(endsOf(arrow));
    panel?.focus({ preventScroll: true });
    panel?.scrollIntoView({ block: "nearest" });
  });
  roadmap.addEventListener("keydown", (event) => event.key === "Escape" && hideEvidence());
  roadmap.addEventListener("input", () => (part("output").value = part("[name=confidence]").valueAsNumber.toFixed(2)));
  roadmap.addEventListener("change", ({ target }) => {
    remember({ [target.name]: target.value, from: null, to: null });
    draw();
  });
  if (part(".drawn")) enliven();
  else draw();
}
