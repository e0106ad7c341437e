// Shortcuts, the theme switch and live updates. Every page works without this file.
"use strict";

const root = document.documentElement;
const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);

// This runs before the first paint, so that the other theme never flashes.
if (localStorage.theme) root.dataset.theme = localStorage.theme;

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  root.dataset.theme = theme;
  if (theme === system) localStorage.removeItem("theme");
  else localStorage.theme = theme;
}

function moveRow(step) {
  const links = all("td.main > a");
  const row = document.activeElement.closest("tr");
  const index = links.findIndex((link) => link.closest("tr") === row);
  links[Math.max(0, Math.min(links.length - 1, index + step))]?.focus();
}

function countPicked() {
  const picked = all(".pick input:checked").length;
  for (const button of all("[data-needs-picks]")) button.disabled = picked === 0;
}

const KEYS = {
  "/": () => one("[role=search] input")?.focus(),
  "?": () => one("dialog").showModal(),
  j: () => moveRow(1),
  k: () => moveRow(-1),
  t: switchTheme,
  x: () => document.activeElement.closest("tr")?.querySelector(".pick input")?.click(),
};

let prefix = "";
addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=checkbox]), textarea, select");
  if (isTyping && event.key === "Escape") event.target.blur();
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const keys = prefix + event.key;
  prefix = keys === "g" ? "g " : "";
  // These shortcuts follow links. One for a decision only opens its confirmation page.
  const link = all("a[data-key]").find((link) => link.dataset.key === keys);
  const action = link ? () => link.click() : KEYS[keys];
  if (!action) return;
  event.preventDefault();
  action();
});

addEventListener("click", (event) => {
  if (event.target.matches("[data-opens]")) KEYS["?"]();
  if (event.target.matches("[data-goes-back]")) history.back();
  if (event.target.matches("[data-switches-theme]")) switchTheme();
});
addEventListener("change", countPicked);

// A page that can change has data-live. It is fetched again about once a second, or less often if
// that is slow. If data-live holds an address, only #followed is taken from the page there.
async function refresh(took = 0) {
  const source = one("main").dataset.live;
  if (source === undefined) return;
  await new Promise((resolve) => setTimeout(resolve, Math.max(700, took)));
  const started = performance.now();
  if (!document.hidden && !isInUse()) {
    const response = await fetch(source || location.href, { headers: { accept: "text/html" } }).catch(() => null);
    if (response?.redirected) return location.reload();
    one("#stale").hidden = Boolean(response?.ok);
    const part = source ? "#followed" : "main";
    const html = response?.ok ? await response.text().catch(() => "") : "";
    const fresh = new DOMParser().parseFromString(html, "text/html").querySelector(part);
    if (fresh && !isInUse()) update(one(part), fresh);
    countPicked();
  }
  refresh(performance.now() - started);
}

// Rows must not move while somebody selects text, or chooses rows to decide on.
const isInUse = () => !getSelection().isCollapsed || one(".pick input:checked, tr :focus-visible");

// Changes only what differs, which keeps the focus, scroll positions and whatever has been typed.
function update(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  // A link that now leads elsewhere is replaced, so that a click which has begun cannot follow it.
  const isSame = shown.nodeName === fresh.nodeName && shown.getAttribute?.("href") === fresh.getAttribute?.("href");
  if (!isSame || !shown.attributes) return shown.replaceWith(fresh);
  if (shown.matches("form")) return shown.getAttribute("action") === fresh.getAttribute("action") || shown.replaceWith(fresh);
  for (const { name } of [...shown.attributes]) if (!fresh.hasAttribute(name) && name !== "open") shown.removeAttribute(name);
  for (const { name, value } of fresh.attributes) shown.setAttribute(name, value);
  const [before, after] = [[...shown.childNodes], [...fresh.childNodes]];
  after.forEach((child, index) => (before[index] ? update(before[index], child) : shown.append(child)));
  for (const child of before.slice(after.length)) child.remove();
}

addEventListener("DOMContentLoaded", () => {
  for (const element of all("[data-scripted]")) element.hidden = false;
  countPicked();
  refresh();
});
