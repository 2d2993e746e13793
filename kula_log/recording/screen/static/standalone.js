// The screen as a whole page. The dashboard starts it within one of its own.
import { start } from "./screen.js";

start(document.body, location.pathname);
