// The panel that says what the chosen thing is and who made it.
import { find, make, onPress, refill, short, triple } from "./dom.js";
import { Quaternion, Vector3 } from "./three.module.js";
import { nameOf, placeGhost } from "./world.js";

/** @typedef {[string, Node | string | false]} Row One whose value is false is left out. */
/**
 * @typedef {{hit: boolean, distance: number, point: import("./api.js").Triple, normal: import("./api.js").Triple,
 *     type: string, placement: number, model: number, name: string, surface: string,
 *     origin: import("./api.js").Triple, angles: import("./api.js").Triple, world: number, interior: number,
 *     verdict: string}} Spot A point of the map or of its water.
 */

const COLLISION_BITS = ["map", "objects", "statics", "players", "vehicles", "water", "actors"];
const STATE_BITS = ["on the ground", "in water", "in lava", "on a ladder", "against a wall"];

/** @type {(names: string[], bits: number) => string} */
const flags = (names, bits) => names.filter((_, bit) => bits & (1 << bit)).join(", ") || "none";

/** @param {{world: number, interior: number}} thing */
const layers = ({ world, interior }) =>
    `${world < 0 ? "all worlds" : `world ${world}`}, ${interior < 0 ? "all interiors" : `interior ${interior}`}`;

/** @param {import("./api.js").Shape} shape */
function describeShape({ kind, size, axis, model }) {
    const radius = `radius ${short(size[(axis + 1) % 3] / 2, 3)} m`;
    switch (kind) {
    case "sphere":
        return `sphere, ${radius}`;
    case "cylinder":
    case "capsule":
        return `${kind}, ${radius}, ${short(size[axis], 3)} m along ${"xyz"[axis]}`;
    default:
        return `${kind}${["hull", "mesh"].includes(kind) ? ` of model ${model}` : ""}, ${size.map(side => short(side)).join(" × ")} m`;
    }
}

/**
 * @param {string} heading
 * @param {Row[]} rows
 */
function section(heading, rows) {
    const cells = rows.flatMap(([name, value]) => value === false ? [] : [make("dt", "", name), make("dd", "", value)]);
    return cells.length ? [make("h2", "", heading), make("dl", "", ...cells)] : [];
}

export class Inspector {
    /**
     * @param {import("./world.js").World} world
     * @param {(handle: string) => void} choose
     */
    constructor(world, choose) {
        this.world = world;
        this.choose = choose;
        this.panel = find("inspector", HTMLElement);
        this.subject = "";
    }

    /**
     * A link to a body, or the name of a piece of the map.
     * @param {import("./api.js").Party} party
     * @param {{kind: string, id: number}} [was]
     */
    mention(party, was) {
        return party.type === "map" ? `map model ${party.id}` : party.type === "water" ? "water" :
            this.mentionBody(party.handle, was || { kind: party.type, id: party.id });
    }

    /**
     * @param {string} handle
     * @param {{kind: string, id: number}} [was] Names it if it has gone.
     */
    mentionBody(handle, was) {
        const [body, owner] = [this.world.handles.get(handle), this.world.ofShard(handle)];
        return body ? onPress(make("button", "link", nameOf(body) + owner), handle, this.choose) :
            `${was ? nameOf(was) : "a body"}${owner} (gone)`;
    }

    /**
     * @param {string} subject Differs for each thing that can be shown.
     * @param {string} title
     * @param {Node[]} details
     */
    show(subject, title, details) {
        this.panel.hidden = false;
        find("title", HTMLElement).textContent = title;
        const target = find("details", HTMLElement);
        if (subject !== this.subject) {
            this.subject = subject;
            target.replaceChildren();
        }
        refill(target, details);
    }

    /** @param {string} text */
    showVerdict(text) {
        Object.assign(find("verdict", HTMLElement), { hidden: !text, textContent: text });
    }

    /** @param {Spot} spot */
    showSpot(spot) {
        const isMap = spot.type === "map";
        this.show(String(spot.point), isMap ? `map model ${spot.model}` : "water", [
            ...section("What", [["Made by", "the map"], ["Name", spot.name || false], ["Surface", isMap && spot.surface]]),
            ...section("Where", [["Clicked", triple(spot.point)], ["Normal", triple(spot.normal)],
                ["Origin", isMap && triple(spot.origin)], ["Rotation", isMap && triple(spot.angles)],
                ["Exists in", layers(spot)]]),
        ]);
    }

    /**
     * @param {any} report What `a3dctl inspect --json` prints.
     * @param {import("./api.js").JointNote[]} joints
     */
    showBody(report, joints) {
        const { body } = report;
        const [moving, character] = [body.kind === "moving", body.kind === "character"];
        /** @type {{key: number, value: number}[]} */
        const extras = report.extras;
        /** @type {string[]} */
        const zones = report.zones;
        const woken = Number(`0x${report.woken_by}`) ? [", by ", this.mentionBody(report.woken_by)] : [];
        this.show(body.handle, nameOf(body) + this.world.ofShard(body.handle), [
            ...section("What", [
                ["Made by", report.maker],
                ["Shape", describeShape(body.shape)],
                ["Players see", body.model !== -1 ? `model ${body.model}` : (moving || body.kind === "static") && "nothing"],
                ["Medium", body.medium !== "none" && body.medium],
                ["Handle", body.handle]]),
            ...section("Now", [
                ["State", (moving || character) && make("span", "", body.awake ? "awake" : "asleep",
                    ...(body.awake && report.wake_reason ? [`: ${report.wake_reason}`, ...woken] : []))],
                ["Carried by", body.carrier.shard !== 0 && nameOf(body.carrier)],
                ["Standing", character && flags(STATE_BITS, body.state)],
                ["Goal", character && body.goal.kind !== "none" && make("span", "", `${body.goal.status.replace("_", " ")}: `,
                    ...(body.goal.kind === "place" ? [`to ${triple(body.goal.position)}`] :
                        ["after ", this.mentionBody(body.goal.target)]))],
                ["Position", triple(body.position)],
                ["Rotation", triple(report.angles)],
                ["Speed", `${short(Math.hypot(...body.velocity))} m/s`],
                ["Velocity", `${triple(body.velocity)} m/s`],
                ["Spin", moving && `${triple(body.spin)} rad/s`],
                ["Travelling to", !moving && body.awake && body.travel_speed > 0 && triple(body.travel_position)],
                ["Turning about", !moving && body.awake && body.turn_speed > 0 && triple(body.travel_position)],
                ["Exists in", layers(body)],
                ...zones.map(zone => /** @type {Row} */ ([body.kind === "zone" ? "Holds" : "Inside", this.mentionBody(zone)]))]),
            ...section("As players see it", this.ghostRows(body.handle)),
            ...section("Joints", joints.map(joint => this.jointRow(joint))),
            ...section("Contacts", this.contactRows(report.contacts)),
            ...section("Properties", [
                ["Collides with", moving && flags(COLLISION_BITS, body.collisions)],
                ["Mass", moving && `${short(body.mass, 3)} kg`],
                ["Friction", short(body.friction)],
                ["Bounce", short(body.bounce)],
                ["Damping", moving && triple([body.linear_damping, body.angular_damping])],
                ["Gravity", moving && short(body.gravity)],
                ["Buoyancy", body.buoyancy > 0 && short(body.buoyancy)],
                ["Sync error", moving && `${short(body.sync_error, 3)} m`]]),
            ...section("Extras", extras.map(extra => [String(extra.key), String(extra.value)])),
        ]);
    }

    /**
     * @param {import("./api.js").JointNote} joint
     * @returns {Row}
     */
    jointRow({ name, other, position, settings, force }) {
        const facts = [position, force !== null && `${short(force, 0)} N`, settings !== "-" && settings].filter(Boolean);
        return [name, make("span", "", "to ", Number(`0x${other}`) ? this.mentionBody(other) : "the world", `: ${facts.join(", ")}`)];
    }

    /**
     * One row for each thing that is touched, with the impulses of its points added up.
     * @param {import("./api.js").Contact[]} contacts
     * @returns {Row[]}
     */
    contactRows(contacts) {
        /** @type {Map<string, {other: import("./api.js").Party, impulse: number}>} */
        const sums = new Map();
        for (const { other, impulse } of contacts) {
            const key = `${other.handle} ${other.id}`;
            sums.set(key, { other, impulse: impulse + (sums.get(key) || { impulse: 0 }).impulse });
        }
        return [...sums.values()].map(sum => [`${short(sum.impulse)} N·s`, this.mention(sum.other)]);
    }

    /**
     * @param {string} handle
     * @returns {Row[]}
     */
    ghostRows(handle) {
        const body = this.world.handles.get(handle);
        const ghost = body && this.world.ghostOf(body);
        if (!body || !ghost) {
            return [];
        }
        const seen = new Vector3();
        const onItsWay = placeGhost(ghost, this.world.clock(), seen, new Quaternion());
        const { to, arrival, held } = ghost;
        return [["Off by", `${short(seen.distanceTo(body.position), 3)} m`],
            ["Move", onItsWay ? `to ${triple([to.x, to.y, to.z])} in ${short(arrival - this.world.clock())} s` : "none"],
            ["Budget", held && "holds its next move back"]];
    }
}
