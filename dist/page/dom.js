/** Children are appended as text or nodes, never as HTML. Empty ones are left out. */
export function element(tag, properties, ...children) {
  const given = typeof properties === "string" ? { className: properties } : properties;
  const node = Object.assign(document.createElement(tag), given);
  for (const child of children.flat(2)) if (child) node.append(child);
  return node;
}

export function byId(id) {
  return document.getElementById(id);
}

export function badge(word) {
  return word && element("span", `badge ${word}`, word);
}

export function grouped(number) {
  return number.toLocaleString("en-US");
}
