// The layers, the list of bodies and the log of events.
import { find, make, onPress, refill, short, swatch } from "./dom.js";
import { layerOf, LAYERS, nameOf } from "./world.js";

const BODIES_SHOWN = 60;
const EVENTS_SHOWN = 40;

export class Lists {
    /**
     * @param {import("./world.js").World} world
     * @param {import("./inspector.js").Inspector} inspector
     * @param {{choose: (handle: string) => void, changed: () => void}} listener
     */
    constructor(world, inspector, listener) {
        this.world = world;
        this.inspector = inspector;
        this.listener = listener;
        this.search = find("search", HTMLInputElement);
        this.onlySelected = find("only-selected", HTMLInputElement);
        this.search.addEventListener("input", listener.changed);
        this.onlySelected.addEventListener("change", listener.changed);

        /** @type {Record<string, HTMLElement>} */
        this.counts = {};
        for (const [layer, { name, colour }] of Object.entries(LAYERS)) {
            const box = Object.assign(make("input", ""), { type: "checkbox", checked: !world.hidden.has(layer), name: layer });
            box.addEventListener("change", () => {
                world.hidden[box.checked ? "delete" : "add"](layer);
                listener.changed();
            });
            this.counts[layer] = make("span", "dim");
            find("layers", HTMLElement).append(make("label", "", box, swatch(colour), name, this.counts[layer]));
        }
    }

    /**
     * @param {string} chosen A handle, or "".
     * @param {number} contacts
     */
    show(chosen, contacts) {
        /** @type {Record<string, number>} */
        const counts = { contacts, ghosts: 0 };
        const bodies = [...this.world.slots.values()].filter(body => this.world.inLayer(body));
        for (const body of bodies) {
            counts[layerOf(body)] = (counts[layerOf(body)] || 0) + 1;
            counts.ghosts += Number(this.world.ghostOf(body) !== undefined);
        }
        Object.entries(this.counts).forEach(([layer, node]) => { node.textContent = String(counts[layer] || ""); });
        this.showBodies(bodies.filter(body => this.world.shows(body)), chosen);
        this.showEvents(this.onlySelected.checked ? chosen : "");
    }

    /**
     * @param {import("./world.js").Body[]} bodies
     * @param {string} chosen
     */
    showBodies(bodies, chosen) {
        const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
        const found = bodies.filter(body => words.every(word => /^-?\d{1,9}$/.test(word) ?
            body.id === Number(word) || body.model === Number(word) :
            `${nameOf(body)} ${layerOf(body)} ${body.shape.kind} ${body.handle} ${this.world.shardName(body.handle)}`
                .toLowerCase().includes(word)));
        const shown = found.slice(0, BODIES_SHOWN);
        const rows = shown.map(body => onPress(
            make("button", body.handle === chosen ? "chosen" : "", swatch(LAYERS[layerOf(body)].colour), nameOf(body),
                make("span", "dim", this.world.shardName(body.handle))),
            () => this.listener.choose(body.handle)));
        const more = found.length > rows.length ? `and ${found.length - rows.length} more` : rows.length ? "" : "none";
        refill(find("bodies", HTMLElement), [...rows, make("div", "dim", more)], shown.map(body => body.handle).join());
    }

    /** @param {string} handle Of the only body to tell of, or "". */
    showEvents(handle) {
        const list = find("events", HTMLElement);
        if (list.scrollTop > 0) { // Somebody is reading.
            return;
        }
        const events = this.world.events.filter(event => !handle || event.subject === handle || event.other.handle === handle);
        const shown = events.slice(-EVENTS_SHOWN).reverse();
        refill(list, shown.map(event => make("div", "", make("span", "dim", String(event.step)), ...this.sentence(event))),
            shown.map(event => event.subject + event.other.handle).join());
    }

    /** @param {import("./api.js").Happening} event */
    sentence(event) {
        const [subject, other] = [this.inspector.mentionBody(event.subject), this.inspector.mention(event.other)];
        switch (event.kind) {
        case "entered":
        case "left":
            return [other, ` ${event.kind} `, subject];
        case "collided":
            return [subject, " hit ", other, ` at ${short(event.amount, 1)} m/s`];
        case "landed":
            return [subject, ` landed after ${short(event.amount, 1)} m`];
        default:
            return [subject, ` ${event.kind.replace("_", " ")}`];
        }
    }
}
