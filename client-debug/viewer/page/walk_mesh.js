// The navigation mesh round the middle of the picture, and the path of the selected character.
import { getJson } from "./api.js";
import { Color, Vector3 } from "./three.module.js";
import { LAYERS } from "./world.js";

const MESH_METRES = 30;
const LIFT = new Vector3(0, 0, 0.1); // Or the ground would hide half of each line.

/** @type {Record<string, Color>} */
const COLOURS = {
    border: new Color(LAYERS.walk.colour),
    inner: new Color("#127a6b"),
    water: new Color("#3d6bff"),
    link: new Color("#ffe000"),
    path: new Color("#ff00ff"),
};

export class WalkMesh {
    constructor() {
        /** @type {{kind: string, from: import("./api.js").Triple, to: import("./api.js").Triple}[]} */
        this.lines = [];
    }

    /**
     * Says whether the picture has changed. Only a live daemon has a mesh, and it builds what is asked for.
     * @param {import("./world.js").World} world
     * @param {Vector3} centre
     * @param {import("./world.js").Body | undefined} chosen
     */
    async refresh(world, { x, y, z }, chosen) {
        const character = chosen && chosen.kind === "character" ? chosen.handle : "";
        const radius = world.hidden.has("walk") ? -1 : MESH_METRES;
        const wanted = world.news && !world.news.recording && (character || radius > 0);
        const { lines } = wanted ?
            await getJson("walk", { x, y, z, radius, body: character, ...world.filter }).catch(() => ({ lines: [] })) :
            { lines: [] };
        const changed = JSON.stringify(lines) !== JSON.stringify(this.lines);
        this.lines = lines;
        return changed;
    }

    /**
     * @param {import("./lines.js").Lines} hidden Walls hide these,
     * @param {import("./lines.js").Lines} throughWalls and not these.
     */
    draw(hidden, throughWalls) {
        for (const { kind, from, to } of this.lines) {
            (kind === "path" ? throughWalls : hidden)
                .add(new Vector3(...from).add(LIFT), new Vector3(...to).add(LIFT), COLOURS[kind] || COLOURS.inner);
        }
    }
}
