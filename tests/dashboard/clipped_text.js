// Return the text within an element that is cut off, or that other text overprints.
// What can be scrolled into view is not cut off. Grids are canvases, so their text is not seen.
(root) => {
  const textsIn = (node) =>
    node.nodeType === Node.TEXT_NODE
      ? [node]
      : [...(node.shadowRoot ?? node).childNodes].flatMap(textsIn);
  const above = (node) => node.parentElement ?? node.getRootNode().host;
  const found = [];
  const shown = [];
  for (const node of textsIn(root)) {
    const [text, parent, range] = [node.data.trim(), above(node), new Range()];
    const isDrawn = parent.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    // The recording screen shortens the name of its file on purpose.
    const unseen = "canvas, textarea, details:not([open]) > div, .situation small";
    if (!text || !isDrawn || parent.closest(unseen)) continue;
    range.selectNode(node);
    for (const box of range.getClientRects()) {
      let [scroller, across, down] = [null, true, true];
      for (let holder = parent; holder; holder = above(holder)) {
        const [style, outer] = [getComputedStyle(holder), holder.getBoundingClientRect()];
        const leaves = (low, high, slack) =>
          box[low] < outer[low] - slack || box[high] > outer[high] + slack;
        if (outer.width <= 1 && style.overflowX === "hidden") break; // for screen readers
        // The page itself should scroll only downwards.
        const isPage = holder.matches("[data-testid=stMain]");
        if (style.overflowX === "auto" && !isPage) across = false;
        if (style.overflowY === "auto") [scroller, down] = [scroller ?? holder, false];
        if (across && style.overflowX !== "visible" && leaves("left", "right", 1.5))
          found.push(`cut: ${text}`);
        if (down && style.overflowY !== "visible" && leaves("top", "bottom", 4))
          found.push(`cut: ${text}`);
      }
      // The box round leaning text is mostly empty, so it says nothing of overprinting.
      if (/rotate\((?!0)/.test(parent.getAttribute("transform"))) continue;
      const shared = (other, low, high) =>
        Math.min(box[high], other[high]) - Math.max(box[low], other[low]);
      for (const [words, other, its] of shown) {
        const meets = shared(other, "left", "right") > 1 && shared(other, "top", "bottom") > 6;
        if (meets && its === scroller) found.push(`${text} over ${words}`);
      }
      shown.push([text, box, scroller]);
    }
  }
  return [...new Set(found)];
};
