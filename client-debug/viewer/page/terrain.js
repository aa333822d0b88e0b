// The map around the camera, fetched a square tile at a time, and the water.
import { getBytes } from "./api.js";
import { readTriangles } from "./forms.js";
import { chosenMapMaterial, mapMaterial, waterMaterial } from "./materials.js";
import { Group, Mesh } from "./three.module.js";

const TILE_METRES = 128;
const FETCHES_AT_ONCE = 2;
export const MAP_REACH = 450;

/** @typedef {Mesh<import("./three.module.js").BufferGeometry>} Piece */

export class Terrain {
    /**
     * @param {import("./three.module.js").Scene} scene
     * @param {() => void} changed
     */
    constructor(scene, changed) {
        this.changed = changed;
        this.ground = new Group();
        this.water = new Group();
        this.chosen = new Group();
        scene.add(this.ground, this.water, this.chosen);
        /** @type {Map<string, {x: number, y: number, edition: string, mesh?: Piece}>} */
        this.tiles = new Map();
        this.fetching = 0;
        this.waterEpoch = -1;
        this.chosenPlacement = -1;
    }

    /**
     * Drops the tiles that are far away, and fetches the nearest that are missing or out of date.
     * @param {import("./three.module.js").Vector3} centre
     * @param {import("./world.js").World} world
     */
    update(centre, world) {
        this.ground.visible = !world.hidden.has("map");
        this.water.visible = !world.hidden.has("water");
        if (!world.news) {
            return;
        }
        if (this.waterEpoch !== world.news.epoch) {
            this.waterEpoch = world.news.epoch;
            getBytes("water", {}).then(bytes => this.fill(this.water, bytes, waterMaterial), () => {});
        }
        /** @param {{x: number, y: number}} tile */
        const away = ({ x, y }) => Math.hypot((x + 0.5) * TILE_METRES - centre.x, (y + 0.5) * TILE_METRES - centre.y);
        for (const [key, tile] of this.tiles) {
            if (away(tile) > MAP_REACH + 2 * TILE_METRES) {
                discard(tile.mesh);
                this.tiles.delete(key);
            }
        }
        const edition = [world.news.epoch, world.news.map_version, world.filter.world, world.filter.interior].join();
        const span = Math.ceil(MAP_REACH / TILE_METRES);
        const wanted = [];
        for (let i = 0; i < (2 * span + 1) ** 2; i++) {
            const x = Math.floor(centre.x / TILE_METRES) + i % (2 * span + 1) - span;
            const y = Math.floor(centre.y / TILE_METRES) + Math.floor(i / (2 * span + 1)) - span;
            const tile = this.tiles.get(`${x},${y}`) || { x, y, edition: "" };
            if (tile.edition !== edition && away(tile) < MAP_REACH + TILE_METRES / 2) {
                wanted.push(tile);
            }
        }
        for (const tile of wanted.sort((a, b) => away(a) - away(b)).slice(0, FETCHES_AT_ONCE - this.fetching)) {
            tile.edition = edition;
            this.tiles.set(`${tile.x},${tile.y}`, tile);
            this.fetch(tile, world.filter).then(() => this.update(centre, world), () => { tile.edition = ""; });
        }
    }

    /**
     * @param {{x: number, y: number, edition: string, mesh?: Piece}} tile
     * @param {{world: number, interior: number}} filter
     */
    async fetch(tile, filter) {
        const { edition } = tile;
        const [x, y] = [tile.x * TILE_METRES, tile.y * TILE_METRES];
        this.fetching++;
        const bytes = await getBytes("tile", { x, y, size: TILE_METRES, ...filter }).finally(() => this.fetching--);
        if (this.tiles.get(`${tile.x},${tile.y}`) === tile && tile.edition === edition && (tile.mesh || bytes.byteLength)) {
            discard(tile.mesh);
            const mesh = new Mesh(readTriangles(bytes), mapMaterial);
            mesh.position.set(x, y, 0);
            this.ground.add(mesh);
            Object.assign(tile, { mesh });
            this.changed();
        }
    }

    /**
     * Lights up one placement, or none for -1.
     * @param {number} placement
     */
    async choose(placement) {
        this.chosenPlacement = placement;
        const bytes = placement < 0 ? new ArrayBuffer(0) : await getBytes("placement", { index: placement });
        if (this.chosenPlacement === placement) {
            this.fill(this.chosen, bytes, chosenMapMaterial);
        }
    }

    /**
     * @param {Group} group
     * @param {ArrayBuffer} bytes
     * @param {import("./three.module.js").ShaderMaterial} material
     */
    fill(group, bytes, material) {
        discard(/** @type {Piece | undefined} */ (group.children[0]));
        if (bytes.byteLength) {
            group.add(new Mesh(readTriangles(bytes), material));
        }
        this.changed();
    }
}

/** @param {Piece | undefined} mesh */
function discard(mesh) {
    if (mesh && mesh.parent) {
        mesh.parent.remove(mesh);
        mesh.geometry.dispose();
    }
}
