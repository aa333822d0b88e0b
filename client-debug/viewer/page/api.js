// What a3dctl serves. Addresses are relative, so each carries the secret of the page's own.

/** @typedef {[number, number, number]} Triple */
/** @typedef {{kind: string, size: Triple, offset: Triple, axis: number, model: number, compound: string}} Shape */
/**
 * What it takes to draw a body and to name it.
 * @typedef {{slot: number, handle: string, kind: string, id: number, model: number, world: number,
 *     interior: number, medium: string, shape: Shape}} Look
 */
/** @typedef {{kind: string, a: string, b: string, anchor_a: Triple, anchor_b: Triple, axis: Triple, length: number}} Joint */
/** @typedef {{name: string, other: string, position: string, settings: string, force: number | null}} JointNote */
/** @typedef {{type: string, handle: string, id: number}} Party */
/** @typedef {{kind: string, id: number, world: number, interior: number}} EventBody A body as it was at an event. */
/**
 * @typedef {{step: number, kind: string, subject: string, other: Party, position: Triple, amount: number,
 *     subject_was?: EventBody, other_was?: EventBody}} Happening
 */
/** @typedef {{step_time: number, awake: number, updates: number, updates_limit: number}} Sample */
/** @typedef {{identity: number, name: string}} Shard */
/** @typedef {{steps: number, position: number, seconds: number, rate: number, cut_short: boolean}} Progress */
/**
 * @typedef {{version: number, epoch: number, map_version: number, step: number, clock: number, paused: boolean,
 *     problem: string, trouble: string, memory: string,
 *     space: number, spaces: {number: number, name: string}[], shards: Shard[],
 *     looks: Look[], gone: number[], events: Happening[], event_count: number, samples?: Sample[], recording?: Progress,
 *     joints?: Joint[], poses: number, ghosts: number}} News
 */
/** @typedef {{other: Party, point: Triple, normal: Triple, distance: number, impulse: number}} Contact */

/** @typedef {Record<string, string | number>} Query */

// The same classes as text_is_invisible in common/text.c.
const INVISIBLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\ufff9-\ufffb]/gu;

/**
 * Users' text as the logs show it, with \xNN for each byte of an invisible character.
 * @type {(text: string) => string}
 */
const escapeText = (text) =>
    text.replace(INVISIBLE, (character) =>
        Array.from(new TextEncoder().encode(character), (byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join(""));

/** @type {(key: string, value: unknown) => unknown} */
const escapeValue = (_, value) => (typeof value === "string" ? escapeText(value) : value);

/**
 * a3dctl writes every invisible character as \uNNNN, so JSON with no such escape is spared the slower way.
 * @type {(json: string) => any}
 */
const parse = (json) => JSON.parse(json, json.includes("\\u") ? escapeValue : undefined);

let position = 0;

/** @param {number} step Of a recording: all that is asked from now on is about it. */
export function setPosition(step) {
    position = step;
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Query} query
 */
async function request(method, path, query) {
    const pairs = Object.entries({ position, ...query }).map(([key, value]) => [key, String(value)]);
    const response = await fetch(`${path}?${new URLSearchParams(pairs)}`, { method });
    if (!response.ok) {
        throw new Error(escapeText((await response.text()).trimEnd()));
    }
    return response;
}

/** @type {(path: string, query: Query) => Promise<any>} */
export const getJson = async (path, query) => parse(await (await request("GET", path, query)).text());

/** @type {(path: string, query: Query) => Promise<ArrayBuffer>} */
export const getBytes = async (path, query) => (await request("GET", path, query)).arrayBuffer();

/** @type {(path: string, query: Query) => Promise<Response>} */
export const post = (path, query) => request("POST", path, query);

/**
 * An update is the length of its JSON, the JSON padded to four bytes, and rows of floats.
 * @param {Query} query
 * @returns {Promise<{news: News, rows: Float32Array}>}
 */
export async function getUpdate(query) {
    const bytes = await getBytes("update", query);
    const length = new DataView(bytes).getUint32(0, true);
    const news = parse(new TextDecoder().decode(new Uint8Array(bytes, 4, length)));
    return { news, rows: new Float32Array(bytes, 4 + length) };
}
