// A list of any length, of which only the rows in sight are in the page.
import { make, refill } from "./dom.js";

const ROW_PIXELS = 18; // As style.css has it.

/** @template T */
export class Rows {
    /**
     * @param {HTMLElement} scroller
     * @param {(item: T) => HTMLElement} makeRow
     */
    constructor(scroller, makeRow) {
        this.scroller = scroller;
        this.makeRow = makeRow;
        /** @type {T[]} */
        this.items = [];
        this.sheet = scroller.appendChild(make("div", "rows"));
        scroller.addEventListener("scroll", () => this.show(this.items));
    }

    /** @param {T[]} items */
    show(items) {
        this.items = items;
        this.sheet.style.height = `${items.length * ROW_PIXELS}px`;
        const first = Math.min(Math.floor(this.scroller.scrollTop / ROW_PIXELS), items.length);
        const inSight = items.slice(first, first + Math.ceil(this.scroller.clientHeight / ROW_PIXELS) + 1);
        this.sheet.style.paddingTop = `${first * ROW_PIXELS}px`;
        refill(this.sheet, inSight.map(this.makeRow));
    }
}
