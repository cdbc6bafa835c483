import { byId, element, grouped } from "./dom.js";

const ACTIONS = ["delete", "merge", "rewrite", "unaudited", "notice", "keep"];

/** Fills the toolbar from the items. Returns a function that gives those which pass it now. */
export function createFilters(items, onChange) {
  const byAction = Map.groupBy(items, (item) => item.action);
  const boxes = new Map();
  for (const action of ACTIONS.filter((one) => byAction.has(one))) {
    const checked = action !== "keep" || byAction.size === 1;
    boxes.set(action, element("input", { type: "checkbox", checked }));
    const count = element("span", "count", grouped(byAction.get(action).length));
    byId("actions").append(element("label", `chip ${action}`, boxes.get(action), action, count));
  }
  for (const key of ["grade", "category"]) {
    const values = new Set(items.map((item) => item[key]).filter(Boolean));
    byId(key).append(...[...values].sort().map((value) => new Option(value, value)));
  }
  document.querySelector("search").addEventListener("input", onChange);

  let searchTexts;
  return () => {
    const words = byId("search").value.toLowerCase().match(/\S+/g) ?? [];
    const [grade, category] = [byId("grade").value, byId("category").value];
    const actions = new Set(ACTIONS.filter((action) => boxes.get(action)?.checked));
    const plainOnly = byId("plain").checked;
    if (words.length > 0) searchTexts ??= items.map(searchText);
    return items.filter(
      (item, index) =>
        actions.has(item.action) &&
        (!grade || item.grade === grade) &&
        (!category || item.category === category) &&
        (!plainOnly || (item.applied === "plainly" && !item.refusal)) &&
        words.every((word) => searchTexts[index].includes(word)),
    );
  };
}

function searchText({ path, reason, category, coveredBy, tests = [] }) {
  const names = tests.map((test) => `${test.id} ${test.path}::${test.name}`);
  return [path, reason, category, coveredBy, ...names].join(" ").toLowerCase();
}
