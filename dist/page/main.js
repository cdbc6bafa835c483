import { detailOf } from "./detail.js";
import { badge, byId, element, grouped } from "./dom.js";
import { createFilters } from "./filters.js";
import { createList } from "./list.js";
import { createTree } from "./tree.js";

const data = JSON.parse(byId("data").textContent);
const files = new Map(data.files.map((file) => [file.path, file]));
const tests = new Map(
  data.items
    .flatMap((item) => (item.isStale ? [] : (item.tests ?? [])))
    .map((test) => [`${test.path}::${test.name}`, test]),
);
const audit = { ...data, file: (path) => files.get(path), test: (id) => tests.get(id) };

function showHeader({ name, createdAt, model, figures, problems }) {
  const when = new Date(createdAt).toLocaleString("en-US", {
    dateStyle: "medium",
    timeStyle: "short",
  });
  document.title = `Test audit of ${name}`;
  byId("name").textContent = name;
  byId("about").textContent = `${when} · ${model ?? "no model"}`;
  const warnings = problems.map((text) => element("p", "step warning", `Incomplete: ${text}`));
  document.querySelector("header").after(...warnings);
  for (const { label, value, note } of figures) {
    const parts = [
      element("dt", "", label),
      element("dd", "value", value),
      element("dd", "quiet", note),
    ];
    byId("figures").append(element("div", "", parts));
  }
}

function followTheme(button) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const setDark = (isDark) => {
    document.documentElement.style.colorScheme = isDark ? "dark" : "light";
    button.ariaPressed = String(isDark);
  };
  system.onchange = () => setDark(system.matches);
  button.onclick = () => setDark(button.ariaPressed === "false");
  setDark(system.matches);
}

function findingRow({ action, grade, path, reason, tests = [] }) {
  const others = tests.length > 1 ? ` + ${tests.length - 1}` : "";
  const name = tests.length > 0 ? `${tests[0].name}${others}` : path;
  return element(
    "div",
    { className: `row ${action}`, title: name },
    element(
      "p",
      "",
      element("span", "name", name),
      element("span", "file quiet", tests.length > 0 && path.split("/").at(-1)),
    ),
    element(
      "p",
      "",
      element("span", "verdict", action),
      element("span", "quiet", reason),
      badge(grade),
    ),
  );
}

function showDetail(item) {
  const nothing =
    data.items.length > 0 ? "Nothing matches these filters." : "The audit found nothing to change.";
  const parts = item ? detailOf(item, audit) : element("p", "empty", nothing);
  byId("detail").replaceChildren(element("div", "", parts));
  byId("detail").scrollTop = 0;
}

function showFindings() {
  const shown = matching.filter(({ path }) => isInChosenFolder(path));
  byId("count").textContent = `Findings: ${grouped(shown.length)} of ${grouped(data.items.length)}`;
  findings.show(shown);
}

function applyFilters() {
  matching = passingItems();
  tree.count(matching);
  showFindings();
}

function onShortcut(event) {
  const isTyping = event.target.matches("input[type=search], select");
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === byId("search") && /^(Enter|ArrowDown)$/.test(event.key))
    byId("list").focus();
  else if (isTyping) return;
  else if (event.key === "/") byId("search").select();
  else if (event.key === "j") findings.step(1);
  else if (event.key === "k") findings.step(-1);
  else return;
  event.preventDefault();
}

let matching = [];
let isInChosenFolder = () => true;

const passingItems = createFilters(data.items, applyFilters);
const findings = createList(byId("list"), {
  rowHeight: 56,
  role: "option",
  render: findingRow,
  onChoose: showDetail,
});
const allPaths = new Set([...files.keys(), ...data.items.map(({ path }) => path)]);
const tree = createTree(byId("tree"), [...allPaths], (isInside) => {
  isInChosenFolder = isInside;
  showFindings();
});

showHeader(data);
followTheme(byId("theme"));
document.addEventListener("keydown", onShortcut);
applyFilters();
