// The plots of step time, awake bodies and updates.
import { find, short } from "./dom.js";

/** @typedef {import("./api.js").Sample} Sample */
/** @type {{id: string, colour: string, value: (sample: Sample) => number, text: (sample: Sample) => string}[]} */
const PLOTS = [
    { id: "plot-step", colour: "#ffb454", value: s => s.step_time, text: s => `${short(s.step_time * 1000)} ms` },
    { id: "plot-awake", colour: "#86f0b4", value: s => s.awake, text: s => short(s.awake, 0) },
    { id: "plot-updates", colour: "#8ff5ff", value: s => s.updates,
        text: s => `${short(s.updates, 0)}${s.updates_limit ? ` of ${s.updates_limit}` : ""} /s` },
];

/**
 * @param {Sample[]} samples
 * @param {number | undefined} cursor For a recording, how far along it is, from 0 to 1.
 */
export function drawPlots(samples, cursor) {
    for (const plot of PLOTS) {
        const canvas = find(plot.id, HTMLCanvasElement);
        const pen = canvas.getContext("2d");
        const reading = canvas.parentElement && canvas.parentElement.querySelector("b");
        const [width, height] = [canvas.clientWidth, canvas.clientHeight];
        Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
        if (!pen || !reading || !samples.length) {
            continue;
        }
        const last = samples.length - 1;
        reading.textContent = plot.text(samples[Math.round(last * (cursor === undefined ? 1 : cursor))]);

        const top = Math.max(...samples.map(plot.value)) * 1.15 || 1;
        const spacing = width / Math.max(last, 1);
        pen.scale(devicePixelRatio, devicePixelRatio);
        samples.forEach((sample, i) => pen.lineTo(width - (last - i) * spacing, (height - 1) * (1 - plot.value(sample) / top)));
        Object.assign(pen, { strokeStyle: plot.colour, fillStyle: `${plot.colour}2a`, lineWidth: 1.5, lineJoin: "round" });
        pen.stroke();
        pen.lineTo(width, height);
        pen.lineTo(width - last * spacing, height);
        pen.fill();
        if (cursor !== undefined) {
            pen.fillStyle = "#ffffff";
            pen.fillRect(cursor * (width - 1), 0, 1, height);
        }
    }
}
