// The log of events, newest first. While it is scrolled it holds still, and says so.
import { find, make, short } from "./dom.js";
import { Rows } from "./rows.js";

/** @typedef {import("./api.js").Happening} Happening */

export class EventLog {
    /**
     * @param {import("./world.js").World} world
     * @param {import("./inspector.js").Inspector} inspector
     * @param {() => void} changed
     */
    constructor(world, inspector, changed) {
        this.world = world;
        this.inspector = inspector;
        this.onlySelected = find("only-selected", HTMLInputElement);
        this.resume = find("resume", HTMLButtonElement);
        this.list = find("events", HTMLElement);
        /** @type {Rows<Happening>} */
        this.rows = new Rows(this.list, event => make("div", "", make("span", "dim", String(event.step)), ...this.sentence(event)));
        this.view = "";
        this.onlySelected.addEventListener("change", changed);
        this.resume.addEventListener("click", () => {
            this.list.scrollTop = 0;
            changed();
        });
    }

    /** @param {string} chosen A handle, or "". */
    show(chosen) {
        const { events, eventCount, filter, rewinds } = this.world;
        const handle = this.onlySelected.checked ? chosen : "";
        const view = JSON.stringify([handle, filter, rewinds]);
        if (view !== this.view) {
            this.view = view;
            this.list.scrollTop = 0;
        }
        const wanted = events.filter(event => (!handle || event.subject === handle || event.other.handle === handle) &&
            [event.subject_was, event.other_was].every(body => !body || this.world.inLayer(body))).reverse();
        const held = this.list.scrollTop > 0;
        const newer = held ? wanted.indexOf(this.rows.items[0]) : 0;
        this.rows.show(held ? this.rows.items : wanted);
        this.resume.hidden = newer === 0;
        this.resume.textContent = `held · show ${newer < 0 ? "the" : newer} newer`;
        find("event-count", HTMLElement).textContent =
            eventCount > events.length ? `the latest ${events.length} of ${eventCount}` : "";
    }

    /** @param {Happening} event */
    sentence(event) {
        const subject = this.inspector.mentionBody(event.subject, event.subject_was);
        const other = this.inspector.mention(event.other, event.other_was);
        switch (event.kind) {
        case "entered":
        case "left":
            return [other, ` ${event.kind} `, subject];
        case "collided":
            return [subject, " hit ", other, ` at ${short(event.amount, 1)} m/s`];
        case "landed":
            return [subject, ` landed after ${short(event.amount, 1)} m`];
        case "broken":
            return [`a joint${this.world.ofShard(event.subject)} broke under ${short(event.amount, 0)} N`];
        default:
            return [subject, ` ${event.kind.replace("_", " ")}`];
        }
    }
}
