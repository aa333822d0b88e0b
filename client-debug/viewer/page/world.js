// The page's copy of one space, kept up by updates.
import { Quaternion, Vector3 } from "./three.module.js";

/** @typedef {{from: Vector3, fromTurn: Quaternion, to: Vector3, toTurn: Quaternion, arrival: number,
 *     duration: number, held: boolean}} Ghost */
/** @typedef {import("./api.js").Look & {position: Vector3, rotation: Quaternion, awake: boolean,
 *     ghost?: Ghost}} Body */

const POSE_FLOATS = 9;
const GHOST_FLOATS = 18;
const EVENTS_KEPT = 1000; // MIRROR_EVENTS_KEPT in mirror.h.
const EARLY_SECONDS = 0.04; // A move can be heard of a frame before the bodies reach its start.

/** @type {(a: number, b: number) => boolean} */
const layersMeet = (a, b) => a === b || a < 0 || b < 0;

export class World {
    constructor() {
        /** @type {Map<number, Body>} */
        this.slots = new Map();
        /** @type {Map<string, Body>} */
        this.handles = new Map();
        /** @type {import("./api.js").Happening[]} */
        this.events = [];
        this.eventCount = 0; // Since the start, with those that are no longer kept.
        this.rewinds = 0; // How often events have been taken back.
        this.roster = 0; // Changes when a body comes, goes or looks different.
        /** @type {import("./api.js").Joint[]} */
        this.joints = [];
        /** @type {import("./api.js").Sample[]} */
        this.samples = [];
        /** @type {import("./api.js").News | undefined} */
        this.news = undefined;
        this.filter = { world: -1, interior: -1 };
        /** @type {Set<string>} The layers that are switched off. */
        this.hidden = new Set(["walk"]); // Showing the mesh makes the daemon build it.
        /** @type {Map<string, Ghost>} The chosen player's own objects, by handle. */
        this.playerGhosts = new Map();
    }

    /** @param {Body} body */
    ghostOf(body) {
        return this.playerGhosts.get(body.handle) || body.ghost;
    }

    /** The time that ghosts move by, in seconds. It keeps pace with the bodies, so that the two compare. */
    clock() {
        return this.news ? this.news.clock : 0;
    }

    /**
     * @param {import("./api.js").News} news
     * @param {Float32Array} rows
     */
    take(news, rows) {
        const starts = !this.news || this.news.epoch !== news.epoch;
        if (starts) {
            this.slots.clear();
            this.handles.clear();
            this.joints = [];
        }
        if (starts || news.event_count < this.eventCount) {
            this.events = [];
            this.rewinds++;
        }
        this.news = news;
        this.joints = news.joints || this.joints;
        this.samples = news.samples || this.samples;
        this.events = this.events.concat(news.events).slice(-EVENTS_KEPT);
        this.eventCount = news.event_count;
        this.roster += Number(starts || news.gone.length + news.looks.length > 0);

        news.gone.forEach(slot => this.drop(slot));
        news.looks.forEach(look => this.drop(look.slot));
        for (const look of news.looks) {
            const body = { ...look, position: new Vector3(), rotation: new Quaternion(), awake: false };
            this.slots.set(look.slot, body);
            this.handles.set(look.handle, body);
        }
        for (let row = 0; row < news.poses; row++) {
            this.takePose(rows, row * POSE_FLOATS);
        }
        for (let row = 0; row < news.ghosts; row++) {
            this.takeGhost(rows, news.poses * POSE_FLOATS + row * GHOST_FLOATS);
        }
    }

    /** @param {number} slot */
    drop(slot) {
        const body = this.slots.get(slot);
        if (body) {
            this.handles.delete(body.handle);
            this.slots.delete(slot);
        }
    }

    /**
     * @param {Float32Array} rows
     * @param {number} at
     */
    takePose(rows, at) {
        const body = this.slots.get(rows[at]);
        if (body) {
            body.position.fromArray(rows, at + 1);
            body.rotation.fromArray(rows, at + 4);
            body.awake = rows[at + 8] !== 0;
        }
    }

    /**
     * @param {Float32Array} rows
     * @param {number} at
     */
    takeGhost(rows, at) {
        const body = this.slots.get(rows[at]);
        if (body) {
            body.ghost = rows[at + 15] < 0 ? undefined : {
                from: new Vector3().fromArray(rows, at + 1),
                fromTurn: new Quaternion().fromArray(rows, at + 4),
                to: new Vector3().fromArray(rows, at + 8),
                toTurn: new Quaternion().fromArray(rows, at + 11),
                duration: rows[at + 15],
                arrival: this.clock() + rows[at + 16],
                held: rows[at + 17] !== 0,
            };
        }
    }

    /** @param {{world: number, interior: number}} body */
    inLayer(body) {
        return layersMeet(body.world, this.filter.world) && layersMeet(body.interior, this.filter.interior);
    }

    /** @param {Body} body */
    shows(body) {
        return !this.hidden.has(layerOf(body)) && this.inLayer(body);
    }

    /** @param {string} handle */
    shardName(handle) {
        const identity = parseInt(handle.slice(0, 8), 16);
        const shard = this.news && this.news.shards.find(each => each.identity === identity);
        return shard ? shard.name : "";
    }

    /**
     * " of north", where an id alone could mean more than one thing.
     * @param {string} handle
     */
    ofShard(handle) {
        const name = this.shardName(handle);
        return !this.news || (name && this.news.shards.length === 1) ? "" :
            ` of ${name || (handle.startsWith("00000000") ? "an admin" : "a shard that has left")}`;
    }
}

/** @param {Body} body */
export function layerOf(body) {
    return body.kind !== "moving" ? body.kind : body.awake ? "awake" : "asleep";
}

/** @param {{kind: string}} body */
export function kindOf(body) {
    return body.kind === "moving" ? "object" : body.kind;
}

/** @param {{kind: string, id: number}} body */
export function nameOf(body) {
    return `${kindOf(body)} ${body.id}`;
}

/**
 * Where the object is on its move at that time. Returns whether it is still on its way.
 * @param {Ghost} ghost
 * @param {number} time
 * @param {Vector3} position
 * @param {Quaternion} rotation
 */
export function placeGhost(ghost, time, position, rotation) {
    const left = ghost.duration > 0 ? Math.min(Math.max(ghost.arrival - time, 0), ghost.duration + EARLY_SECONDS) / ghost.duration : 1;
    position.lerpVectors(ghost.to, ghost.from, left);
    rotation.copy(ghost.toTurn).slerp(ghost.fromTurn, Math.min(left, 1));
    return ghost.duration > 0 && left > 0;
}

/** @type {Record<string, {name: string, colour: string}>} */
export const LAYERS = {
    awake: { name: "Awake", colour: "#ffa63d" },
    asleep: { name: "Asleep", colour: "#6d93d8" },
    static: { name: "Statics", colour: "#b79bf0" },
    zone: { name: "Zones", colour: "#4be08f" },
    character: { name: "Characters", colour: "#ff7fc0" },
    player: { name: "Players", colour: "#f7ec6b" },
    vehicle: { name: "Vehicles", colour: "#f2635f" },
    actor: { name: "Actors", colour: "#d9b48f" },
    ghosts: { name: "Ghosts", colour: "#8ff5ff" },
    joints: { name: "Joints", colour: "#c6ff4d" },
    contacts: { name: "Contacts", colour: "#ff4d6d" },
    walk: { name: "Walk mesh", colour: "#19ffd2" },
    map: { name: "Map", colour: "#7c8799" },
    water: { name: "Water", colour: "#2f8fd8" },
    shadows: { name: "Shadows", colour: "#39435a" },
};
