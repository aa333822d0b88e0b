// The layers and the list of bodies.
import { find, make, onPress, swatch } from "./dom.js";
import { jointsInView } from "./joints.js";
import { Rows } from "./rows.js";
import { kindOf, layerOf, LAYERS, nameOf } from "./world.js";

/** @typedef {import("./world.js").Body} Body */

const collator = new Intl.Collator("en", { numeric: true });

export class Lists {
    /**
     * @param {import("./world.js").World} world
     * @param {{choose: (handle: string) => void, changed: () => void}} listener
     */
    constructor(world, listener) {
        this.world = world;
        this.listener = listener;
        this.chosen = "";
        this.sorted = { roster: "", bodies: /** @type {Body[]} */ ([]) };
        /** @type {Rows<Body>} */
        this.rows = new Rows(find("bodies", HTMLElement), body => this.rowOf(body));
        this.search = find("search", HTMLInputElement);
        this.search.addEventListener("input", listener.changed);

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
        const counts = { contacts, joints: jointsInView(this.world).length, ghosts: 0 };
        const bodies = this.inOrder().filter(body => this.world.inLayer(body));
        for (const body of bodies) {
            counts[layerOf(body)] = (counts[layerOf(body)] || 0) + 1;
            counts.ghosts += Number(this.world.ghostOf(body) !== undefined);
        }
        Object.entries(this.counts).forEach(([layer, node]) => { node.textContent = String(counts[layer] || ""); });
        const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
        const found = bodies.filter(body => this.world.shows(body) && words.every(word => this.matches(body, word)));
        this.chosen = chosen;
        this.rows.show(found);
        find("body-count", HTMLElement).textContent =
            found.length < bodies.length ? `${found.length} of ${bodies.length}` : String(found.length);
    }

    /** By shard, then kind, then id. They are sorted again only when bodies or shards come or go. */
    inOrder() {
        const { world } = this;
        const names = (world.news ? world.news.shards : []).map(shard => shard.name).sort(collator.compare);
        const roster = JSON.stringify([world.roster, names]);
        if (roster !== this.sorted.roster) {
            const keyed = [...world.slots.values()]
                .map(body => ({ body, shard: names.indexOf(world.shardName(body.handle)), kind: kindOf(body) }));
            keyed.sort((a, b) => a.shard - b.shard || Number(a.kind > b.kind) - Number(a.kind < b.kind) || a.body.id - b.body.id);
            this.sorted = { roster, bodies: keyed.map(each => each.body) };
        }
        return this.sorted.bodies;
    }

    /**
     * A number is an id or a model, and north/5 is an id of one shard, as a3dctl takes it.
     * @param {Body} body
     * @param {string} word
     */
    matches(body, word) {
        if (/^-?\d{1,9}$/.test(word)) {
            return body.id === Number(word) || body.model === Number(word);
        }
        const shard = this.world.shardName(body.handle).toLowerCase();
        return word === `${shard}/${body.id}` ||
            `${nameOf(body)} ${layerOf(body)} ${body.shape.kind} ${body.handle} ${shard}/`.includes(word);
    }

    /** @param {Body} body */
    rowOf(body) {
        const row = make("button", body.handle === this.chosen ? "chosen" : "", swatch(LAYERS[layerOf(body)].colour), nameOf(body),
            make("span", "dim", this.world.shardName(body.handle)));
        return onPress(row, body.handle, this.listener.choose);
    }
}
