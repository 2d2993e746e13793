// Describing elements, and bringing the page into line with the description. Elements are changed
// in place, so news from another device takes neither the focus nor a button from under a finger.

const SVG = "http://www.w3.org/2000/svg";

/** Describe an element. Strings are always text. `html` is only for drawings from the server. */
export function h(tag, props = {}, ...children) {
  return { tag, props, children: children.flat(Infinity) };
}

export function render(parent, children) {
  children.forEach((child, index) => {
    const old = parent.childNodes[index];
    const node = child?.tag ? element(parent, old, child) : text(old, child);
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

// A child that is left out becomes empty text, so that those after it keep their places.
function text(old, child) {
  const data = child || child === 0 ? String(child) : "";
  if (old?.nodeType !== Node.TEXT_NODE) return document.createTextNode(data);
  if (old.data !== data) old.data = data;
  return old;
}

function element(parent, old, { tag, props, children }) {
  const isSame = old?.localName === tag && old.props.key === props.key;
  const space = tag === "svg" ? SVG : parent.namespaceURI;
  const node = isSame ? old : document.createElementNS(space, tag);
  const before = node.props ?? {};
  node.props = props;
  for (const name in { ...before, ...props }) {
    if (props[name] !== before[name]) set(node, name, props[name]);
  }
  if (!("html" in props)) render(node, children);
  if ("value" in props && node.value !== props.value) node.value = props.value;
  return node;
}

function set(node, name, value) {
  if (name === "key" || name === "value") return;
  if (name === "html") node.innerHTML = value ?? "";
  else if (name.startsWith("on")) node[name] = value;
  else if (value == null || (value === false && !name.startsWith("aria-")))
    node.removeAttribute(name);
  else node.setAttribute(name, value);
}
