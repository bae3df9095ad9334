// Light or dark: the system's choice, until the reader makes another.

const KEY = "tailrace.theme";
const root = document.documentElement;

root.dataset.theme = localStorage.getItem(KEY) ?? "";

export function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = other === system ? "" : other;
  localStorage.setItem(KEY, root.dataset.theme);
}
