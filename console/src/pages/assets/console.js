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

// A page that can change sets data-refresh, in seconds. It is fetched again, and <main> is swapped.
async function refresh() {
  const main = one("main");
  if (!main.dataset.refresh) return;
  await new Promise((resolve) => setTimeout(resolve, main.dataset.refresh * 1000));
  if (!document.hidden && getSelection().isCollapsed) {
    const response = await fetch(location.href, { headers: { accept: "text/html" } }).catch(() => null);
    if (response?.redirected) return location.reload();
    one("#stale").hidden = Boolean(response?.ok);
    if (response?.ok) swap(main, await response.text().catch(() => ""));
  }
  refresh();
}

function swap(main, html) {
  const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("main");
  if (!fresh || fresh.isEqualNode(main)) return;
  const focused = main.contains(document.activeElement) && document.activeElement.href;
  main.replaceWith(fresh);
  all("main a").find((link) => link.href === focused)?.focus({ preventScroll: true });
}

addEventListener("DOMContentLoaded", () => {
  for (const element of all("[data-scripted]")) element.hidden = false;
  countPicked();
  refresh();
});
