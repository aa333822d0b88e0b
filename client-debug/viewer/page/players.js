// One player's budget, and the objects that they alone are shown.
import { getJson } from "./api.js";
import { find, make, offer, refill } from "./dom.js";
import { Quaternion, Vector3 } from "./three.module.js";

/** @typedef {import("./api.js").Triple} Triple */
/** @typedef {{player: number, position: Triple, objects: number, capacity: number, rpcs: number, shared_rpcs: number,
 *     ceiling: number, full_ceiling: number, link: string}} Player */
/** @typedef {{handle: string, position: Triple, rotation: number[], start: Triple, duration: number,
 *     behind: number}} Shown */

const LIST_SECONDS = 2;
const NOBODY = -1;
const IDS = 65536; // A choice is a shard's identity times this, plus a player's id.

/** @type {(identity: number, player: number) => Promise<{viewers: Player[], shown: Shown[]}>} */
const ask = (identity, player) => getJson("players", { identity, player }).catch(() => ({ viewers: [], shown: [] }));

export class Players {
    /**
     * @param {import("./world.js").World} world
     * @param {{visit: (place: Vector3) => void, changed: () => void}} listener
     */
    constructor(world, listener) {
        this.world = world;
        this.listener = listener;
        this.select = find("player", HTMLSelectElement);
        this.chosen = NOBODY;
        this.visited = NOBODY;
        this.listedAt = -Infinity;
        this.select.addEventListener("change", () => { this.chosen = Number(this.select.value); });
    }

    /** @param {import("./api.js").Shard[]} shards */
    async list(shards) {
        /** @type {[number, string][]} */
        const choices = [[NOBODY, "nobody"]];
        for (const { identity, name } of shards) {
            for (const { player } of (await ask(identity, -1)).viewers) {
                choices.push([identity * IDS + player, `${name}/${player}`]);
            }
        }
        this.chosen = choices.some(([value]) => value === this.chosen) ? this.chosen : NOBODY;
        offer(this.select, choices, this.chosen);
        find("player-panel", HTMLElement).hidden = choices.length === 1;
    }

    async refresh() {
        const { news } = this.world;
        if (!news || news.recording) {
            return;
        }
        if (performance.now() > this.listedAt + LIST_SECONDS * 1000) {
            this.listedAt = performance.now();
            await this.list(news.shards);
        }
        const { chosen } = this;
        const { viewers, shown } = chosen === NOBODY ? { viewers: [], shown: [] } : await ask(Math.floor(chosen / IDS), chosen % IDS);
        const player = viewers.find(each => each.player === chosen % IDS);
        refill(find("budget", HTMLElement), player ? budgetLines(player, shown).map(line => make("div", "", line)) : []);
        if (player && this.visited !== chosen) {
            this.listener.visit(new Vector3(...player.position));
        }
        this.visited = player ? chosen : NOBODY;
        if (shown.length || this.world.playerGhosts.size) {
            this.world.playerGhosts = new Map(shown.map(object => [object.handle, ghostOf(object, this.world.clock())]));
            this.listener.changed();
        }
    }
}

/** @type {(player: Player, shown: Shown[]) => string[]} */
const budgetLines = (player, shown) => [
    `${player.objects} of ${player.capacity} objects, ${shown.filter(object => object.behind > 0).length} held`,
    `${player.rpcs} of ${player.ceiling} RPCs a second`,
    `${player.shared_rpcs} of them shared`,
    `link ${player.link}${player.ceiling < player.full_ceiling ? `, cut from ${player.full_ceiling}` : ""}`,
];

/**
 * The daemon tells only the rotation in which the move ends.
 * @param {Shown} object
 * @param {number} now
 * @returns {import("./world.js").Ghost}
 */
function ghostOf({ start, position, rotation, duration, behind }, now) {
    const turn = new Quaternion().fromArray(rotation);
    return { from: new Vector3(...start), to: new Vector3(...position), fromTurn: turn, toTurn: turn, duration,
        arrival: now + duration, held: behind > 0 };
}
