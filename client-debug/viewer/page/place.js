// Reads a position from whatever a scripter pastes.

const COORDINATE_LIMIT = 1e6;
const NUMBER = /(?<![\w.])-?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?/gi;

/**
 * Takes three numbers however they are set apart, with a heading or three angles after them if need be. In a
 * call such as AddPlayerClass(0, x, y, z, ...) it takes the first three floats in a row.
 * @param {string} pasted
 * @returns {number[] | undefined} Undefined if the text could mean more than one place, or none.
 */
export function readPlace(pasted) {
    const text = pasted.normalize("NFKC").replace(/[\p{Pd}\u2212]/gu, "-");
    /** @type {string[]} */
    const words = text.match(NUMBER) || [];
    const hasDecimalCommas = /\d,\d/.test(text) && /\d[\s;]+-?\d|\d,\s+-?\d/.test(text) && !/\d\.\d/.test(text);
    const first = words.length > 3 && /\w\s*\(/.test(text) ?
        words.findIndex((_, i) => [0, 1, 2].every(next => (words[i + next] || "").includes("."))) :
        [3, 4, 6].includes(words.length) && !hasDecimalCommas ? 0 : -1;
    const place = words.slice(first, first + 3).map(Number);
    return first >= 0 && place.every(number => Math.abs(number) <= COORDINATE_LIMIT) ? place : undefined;
}
