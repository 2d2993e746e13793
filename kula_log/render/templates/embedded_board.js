// Start the board in a page that holds all of its frames.
import { Board } from "./board.js";

const host = document.getElementById("board");
const packed = Uint8Array.from(atob(host.dataset.frames), (letter) => letter.charCodeAt(0));
const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
const frames = await new Response(unpacked).json();

host.attachShadow({ mode: "open" }).append(host.querySelector("template").content);
const board = new Board(host.shadowRoot.querySelector(".board"));
board.root.classList.toggle("in-report", host.closest("#replay") !== null);
board.lay(frames);
board.show(0);
document.addEventListener("keydown", (event) => board.press(event));
document.querySelector("#no-board").remove();
document.body.classList.add("has-board");

// A report's links lead to its written play-by-play, whose place the board has now taken.
function follow() {
  const [, seq] = location.hash.match(/^#event-(\d+)$/) ?? [];
  if (!seq) return;
  board.jump(Number(seq));
  board.root.focus({ preventScroll: true });
  host.scrollIntoView();
  board.find(".story").scrollIntoView({ block: "nearest" });
}
addEventListener("hashchange", follow);
document.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLAnchorElement && target.hash === location.hash) follow();
});
follow();
