// Changes a part of the page into its new HTML, and keeps the elements that stay. So the focus stays too.
"use strict";

function patchPart(part, html) {
  const fresh = element("template", { innerHTML: html }); // the server's templates have escaped all text
  patchChildren(part, fresh.content);
}

/** An element with an id pairs with the one that has the same id. The others pair in their order. */
function patchChildren(parent, freshParent) {
  const freshChildren = [...freshParent.childNodes];
  const freshIds = new Set(freshChildren.map((child) => child.id));
  const withId = new Map();
  for (const child of [...parent.children].filter((each) => each.id)) {
    if (freshIds.has(child.id)) withId.set(child.id, child);
    else child.remove();
  }
  let next = parent.firstChild;
  const removeNext = () => {
    const gone = next;
    next = next.nextSibling;
    gone.remove();
  };
  for (const fresh of freshChildren) {
    const twin = withId.get(fresh.id);
    while (twin && next && !next.id) removeNext();
    const old = fresh.id ? twin : next && !next.id && next.nodeName === fresh.nodeName ? next : null;
    if (old && old === next) next = next.nextSibling;
    else parent.insertBefore(old ?? fresh, next);
    if (old) patchNode(old, fresh);
  }
  while (next) removeNext();
}

function patchNode(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  if (old.hasAttribute("data-scripted") || old.isEqualNode(fresh)) return;
  if (old.matches("details")) fresh.open = old.open; // the reader opens and closes it
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  patchChildren(old, fresh);
}
