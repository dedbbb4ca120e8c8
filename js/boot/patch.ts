// Changes an element's HTML with as few changes to the DOM as it can, so that a block that grows at
// its end costs the browser the layout of that end alone.

export function patch(element: Element, html: string): void {
  const wanted = document.createElement("template");
  wanted.innerHTML = html;
  patchChildren(element, wanted.content);
}

function patchChildren(parent: Node, wanted: Node): void {
  const present = [...parent.childNodes];
  const next = [...wanted.childNodes];
  for (const [index, node] of next.entries()) {
    const old = present[index];
    if (!old) parent.appendChild(node);
    else if (old.isEqualNode(node)) continue;
    else if (old.cloneNode().isEqualNode(node.cloneNode())) patchChildren(old, node);
    else old.replaceWith(node);
  }
  for (const left of present.slice(next.length)) left.remove();
}
