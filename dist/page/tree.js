import { element, grouped } from "./dom.js";
import { createList } from "./list.js";

const FILES_SHOWN_UNFOLDED = 60;

/** Folders and files, with the count of findings in each. `onChoose` gets a test for paths. */
export function createTree(box, paths, onChoose) {
  const { root, leaves } = nest(paths);
  let chosen = root;

  const list = createList(box, {
    rowHeight: 28,
    role: "treeitem",
    render: treeRow,
    onChoose(node) {
      if (node === chosen) return;
      chosen = node;
      onChoose((path) => lineage(leaves.get(path)).includes(node));
    },
  });
  const redraw = (node = chosen) => list.show(unfolded(root), node);

  function fold(node, isOpen) {
    if (node.children.size > 0 && node !== root && node.isOpen !== isOpen) {
      node.isOpen = isOpen;
      redraw(node);
    } else if (!isOpen) redraw(node.parent ?? root);
  }

  function treeRow(node) {
    const isFolder = node.children.size > 0 && node !== root;
    const twist = element("span", { className: "twist", ariaHidden: "true" });
    twist.onclick = (event) => {
      if (!isFolder) return;
      event.stopPropagation();
      fold(node, !node.isOpen);
    };
    const row = element(
      "div",
      {
        className: node.count > 0 ? "row" : "row quiet",
        ariaLevel: String(node.level),
        title: node.name,
      },
      twist,
      element("span", "name", node.name),
      node.count > 0 && element("span", "count", grouped(node.count)),
    );
    if (isFolder) row.ariaExpanded = String(node.isOpen);
    row.style.setProperty("--level", Math.max(0, node.level - 2));
    return row;
  }

  box.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") fold(chosen, key === "ArrowRight");
  });

  return {
    count(items) {
      for (const node of unfolded(root, true)) node.count = 0;
      for (const { path } of items) for (const node of lineage(leaves.get(path))) node.count++;
      redraw();
    },
  };
}

function nest(paths) {
  const root = { name: "All files", level: 1, isOpen: true, children: new Map() };
  const leaves = new Map();
  for (const path of paths.toSorted()) {
    let parent = root;
    for (const name of path.split("/")) {
      if (!parent.children.has(name))
        parent.children.set(name, { name, parent, children: new Map() });
      parent = parent.children.get(name);
    }
    leaves.set(path, parent);
  }
  settle(root, paths.length <= FILES_SHOWN_UNFOLDED);
  return { root, leaves };
}

/** A folder that holds only one folder shares its row, as in `src/test/java`. */
function settle(folder, isSmall) {
  for (const node of folder.children.values()) {
    let [only] = node.children.values();
    while (node.children.size === 1 && only.children.size > 0) {
      Object.assign(node, { name: `${node.name}/${only.name}`, children: only.children });
      [only] = node.children.values();
    }
    Object.assign(node, {
      parent: folder,
      level: folder.level + 1,
      isOpen: isSmall || folder.children.size === 1,
    });
    settle(node, isSmall);
  }
}

function unfolded(node, evenFolded = false) {
  const children = node.isOpen || evenFolded ? [...node.children.values()] : [];
  return [node, ...children.flatMap((child) => unfolded(child, evenFolded))];
}

function lineage(node) {
  return node ? [node, ...lineage(node.parent)] : [];
}
