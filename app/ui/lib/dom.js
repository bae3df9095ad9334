// Making elements and keeping them up to date. Text only ever becomes a text node.

const HANDLERS = ["onclick", "onchange"];

function nodesOf(children) {
  return children
    .flat(Infinity)
    .filter((child) => child !== null && child !== undefined && child !== false && child !== "")
    .map((child) => (child instanceof Node ? child : new Text(child)));
}

/** `h("a.quiet", {href}, "text")`. The attributes may be left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) continue;
    if (name.startsWith("on")) element[name] = value;
    else if (name === "style") Object.assign(element.style, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  element.append(...nodesOf(children));
  return element;
}

function patch(old, fresh) {
  if (old instanceof Text) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    // Whether a <details> is open is the reader's choice.
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  for (const name of HANDLERS) old[name] = fresh[name];
  render(old, [...fresh.childNodes]);
}

const keyOf = (node) => node.dataset?.key;

/**
 * Makes `parent` show these children, changing only what differs, so that focus, selection and
 * scrolling survive a refresh. Children that may move or vanish should have a `data-key`.
 */
export function render(parent, ...children) {
  const wanted = nodesOf(children);
  const wantedKeys = new Set(wanted.map(keyOf));
  const keyed = new Map();
  for (const child of [...parent.children].filter(keyOf)) {
    if (wantedKeys.has(keyOf(child))) keyed.set(keyOf(child), child);
    else child.remove();
  }
  let cursor = parent.firstChild;
  for (const fresh of wanted) {
    const isAlike = cursor?.nodeName === fresh.nodeName && !keyOf(cursor);
    const old = keyOf(fresh) ? keyed.get(keyOf(fresh)) : isAlike ? cursor : null;
    if (old) patch(old, fresh);
    if (old && old === cursor) cursor = cursor.nextSibling;
    else parent.insertBefore(old ?? fresh, cursor);
  }
  while (cursor) {
    const extra = cursor;
    cursor = cursor.nextSibling;
    extra.remove();
  }
}

/** Wraps `draw` so that any number of calls cost one drawing a frame. */
export function oncePerFrame(draw) {
  let isDue = false;
  return () => {
    if (isDue) return;
    isDue = true;
    requestAnimationFrame(() => {
      isDue = false;
      draw();
    });
  };
}
