// Return the text within an element that is cut off, or that other text overprints.
// Text may be scrolled out of view, and the map's names are placed by its own layout.
(root) => {
  const [found, shown] = [[], []];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const [text, parent, range] = [node.data.trim(), node.parentElement, new Range()];
    if (!text || parent.closest(".map") || !parent.checkVisibility({ visibilityProperty: true }))
      continue;
    range.selectNode(node);
    for (const box of range.getClientRects()) {
      let scrolls = false;
      const leaves = (outer, ...[low, high]) =>
        box[low] < outer[low] - 1.5 || box[high] > outer[high] + 1.5;
      for (let holder = parent; holder; holder = holder.parentElement) {
        const [style, outer] = [getComputedStyle(holder), holder.getBoundingClientRect()];
        scrolls ||= style.overflowY === "auto";
        const holds =
          holder === root || holder.matches(".card, .bar button") || style.overflowX !== "visible";
        if (
          holds &&
          (leaves(outer, "left", "right") || (!scrolls && leaves(outer, "top", "bottom")))
        )
          found.push(`cut: ${text}`);
      }
      if (box.right > innerWidth) found.push(`off the screen: ${text}`);
      if (scrolls) continue;
      const shared = (other, low, high) =>
        Math.min(box[high], other[high]) - Math.max(box[low], other[low]);
      for (const [words, other] of shown) {
        if (shared(other, "left", "right") > 1 && shared(other, "top", "bottom") > 6)
          found.push(`${text} over ${words}`);
      }
      shown.push([text, box]);
    }
  }
  return found;
};
