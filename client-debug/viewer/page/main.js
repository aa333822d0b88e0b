// Starts the viewer, and runs its loops: updates, slower questions, and pictures.
import { getJson, getUpdate, post, setPosition } from "./api.js";
import { Orbit } from "./camera.js";
import { find, offer, triple } from "./dom.js";
import { EventLog } from "./event_log.js";
import { Lists } from "./lists.js";
import { Picture } from "./picture.js";
import { readPlace } from "./place.js";
import { Players } from "./players.js";
import { drawPlots } from "./plots.js";
import { Selection } from "./selection.js";
import { Vector3 } from "./three.module.js";
import { Timeline } from "./timeline.js";
import { World } from "./world.js";

const PANEL_SECONDS = 0.25;
const STILL_RECORDING_SECONDS = 1; // Such a page asks only to learn that a3dctl is still there.
const CONTACT_METRES = 60;

const world = new World();
const timeline = new Timeline();
const orbit = new Orbit(find("view", HTMLCanvasElement), find("stage", HTMLElement), {
    click: (ray, event) => selection.click(ray, event).catch(error => showProblem(error.message)),
    leave: () => selection.follow(false),
});
const picture = startPicture();
/** @type {Selection} */
const selection = new Selection(picture);
const lists = new Lists(world, { choose: visit, changed: refreshAll });
const log = new EventLog(world, selection.inspector, showPanels);
const players = new Players(world, { visit: lookAt, changed: () => { picture.stale = true; } });
const [spaces, ghostShards] = [find("space", HTMLSelectElement), find("ghost-shard", HTMLSelectElement)];

let [ghostShard, shownGhostShard] = [0, 0];
let updatedAt = 0;
let placed = false; // The camera has been brought to the bodies, or to where the user asked.

function startPicture() {
    try {
        return new Picture(orbit, world);
    } catch (error) {
        showProblem("This browser cannot draw with WebGL.");
        throw error;
    }
}

/** @param {string} text */
function showProblem(text) {
    Object.assign(find("problem", HTMLElement), { hidden: !text, textContent: text });
}

/** @param {import("./api.js").News | undefined} news Undefined once a3dctl is gone. */
function showState(news) {
    const [text, className] = !news || news.problem ? ["not attached", "lost"] :
        news.recording ? [`recording · step ${news.step}`, "still"] :
            news.paused ? [`paused · step ${news.step}`, "still"] : [`live · step ${news.step}`, ""];
    const memory = news && !news.problem && news.memory;
    Object.assign(find("state", HTMLElement), { textContent: memory ? `${text} · ${memory}` : text, className });
    showProblem(news ? news.problem || (news.trouble && `This space ${news.trouble}.`) :
        "a3dctl has stopped. Start it again, and open the address that it prints.");
}

function refreshAll() {
    picture.stale = true;
    showPanels();
}

function showPanels() {
    const { news } = world;
    if (news) {
        offer(spaces, news.spaces.map(space => [space.number, space.name]), news.space);
        const shards = [{ identity: 0, name: "the owner" }, ...news.shards];
        offer(ghostShards, shards.map(shard => [shard.identity, shard.name]), ghostShard);
        find("ghost-choice", HTMLElement).hidden = news.shards.length < 2;
        drawPlots(world.samples, news.recording && news.recording.position / Math.max(news.recording.steps, 1));
        lists.show(selection.handle, picture.contacts.length);
        log.show(selection.handle);
    }
}

async function update() {
    const last = world.news;
    const fresh = !last || ghostShard !== shownGhostShard;
    shownGhostShard = ghostShard;
    const position = Math.floor(timeline.position);
    if (last && last.recording) {
        picture.stale = await picture.trail.replayTo(position) || picture.stale;
        if (!fresh && position === last.recording.position && performance.now() < updatedAt + STILL_RECORDING_SECONDS * 1000) {
            timeline.show(last.recording);
            return timeline.playing;
        }
    }
    updatedAt = performance.now();
    setPosition(position);
    const { news, rows } = await getUpdate({ epoch: last ? last.epoch : 0, since: last ? last.version : 0,
        events: world.eventCount, shard: ghostShard, all_ghosts: Number(fresh) });
    if (last && last.space !== news.space) {
        placed = false;
        selection.choose("");
    }
    world.take(news, rows);
    showState(news);
    if (news.recording) {
        timeline.show(news.recording);
    }
    if (!placed && world.slots.size) {
        const { centre, distance } = picture.crowd();
        orbit.lookAt(centre, distance);
        placed = true;
    }
    selection.track();
    const changed = !last || last.epoch !== news.epoch || last.map_version !== news.map_version ||
        news.poses + news.ghosts + news.gone.length > 0 || news.joints !== undefined ||
        (picture.ghostsTravel && last.clock !== news.clock);
    picture.stale = picture.stale || changed;
    return changed || timeline.playing;
}

/**
 * A hidden tab gets no animation frames, so this also waits until somebody looks.
 * @param {number} seconds
 */
async function rest(seconds) {
    await new Promise(resolve => setTimeout(resolve, seconds * 1000));
    if (document.hidden) {
        await new Promise(requestAnimationFrame);
    }
}

async function keepUpdating() {
    for (;;) {
        try {
            await rest(await update() ? 0.01 : 0.03);
        } catch (error) {
            showState(undefined);
            await rest(1);
        }
    }
}

async function keepAsking() {
    for (;;) {
        if (world.news && !world.news.recording && !world.hidden.has("contacts")) {
            const { x, y, z } = orbit.target;
            const { contacts } = await getJson("contacts", { x, y, z, radius: CONTACT_METRES, ...world.filter })
                .catch(() => ({ contacts: [] }));
            picture.stale = picture.stale || JSON.stringify(contacts) !== JSON.stringify(picture.contacts);
            picture.contacts = contacts;
        }
        picture.stale = await picture.walkMesh.refresh(world, orbit.target, selection.body) || picture.stale;
        await selection.refresh();
        await players.refresh();
        showPanels();
        await rest(PANEL_SECONDS);
    }
}

let lastFrame = performance.now();

/** @param {number} now */
function frame(now) {
    const seconds = Math.max(now - lastFrame, 0) / 1000;
    lastFrame = now;
    timeline.advance(Math.min(seconds, 0.5));
    picture.stale = orbit.update(seconds) || picture.stale;
    if (picture.stale && picture.isReady(now)) {
        picture.draw(selection.body, selection.spot);
        selection.showLabel();
        find("centre", HTMLElement).textContent = triple([orbit.target.x, orbit.target.y, orbit.target.z]);
    }
    requestAnimationFrame(frame);
}

/** @param {Vector3} point */
function lookAt(point) {
    selection.follow(false);
    orbit.lookAt(point);
    placed = true;
}

/** @param {boolean} open In a narrow window, the lists take the place of the picture. */
function openLists(open) {
    find("menu", HTMLElement).setAttribute("aria-pressed", String(document.body.classList.toggle("lists-open", open)));
    showPanels();
}

/** @param {string} handle */
function visit(handle) {
    selection.visit(handle);
    openLists(false);
}

const place = find("place", HTMLInputElement);
place.addEventListener("input", () => place.setCustomValidity(""));
find("go", HTMLFormElement).addEventListener("submit", event => {
    event.preventDefault();
    const numbers = readPlace(place.value);
    place.setCustomValidity(numbers ? "" : "Give three numbers, x, y and z, with decimal points. Angles may follow.");
    if (place.reportValidity() && numbers) {
        lookAt(new Vector3(...numbers));
        place.blur();
    }
});
for (const layer of /** @type {const} */ (["world", "interior"])) {
    const input = find(layer, HTMLInputElement);
    input.addEventListener("input", () => {
        world.filter[layer] = input.value === "" ? -1 : Math.trunc(input.valueAsNumber);
        refreshAll();
    });
}
spaces.addEventListener("change", () => post("space", { number: spaces.value }).catch(error => showProblem(error.message)));
ghostShards.addEventListener("change", () => { ghostShard = Number(ghostShards.value); });
find("menu", HTMLElement).addEventListener("click", () => openLists(!document.body.classList.contains("lists-open")));
// A control that the mouse has used lets go of the keys, or the space bar would press it again.
let usedMouse = false;
addEventListener("pointerdown", () => { usedMouse = true; });
addEventListener("keydown", () => { usedMouse = false; });
addEventListener("click", () => {
    const control = document.activeElement;
    if (usedMouse && control instanceof HTMLElement && control.matches("button, [type=checkbox]")) {
        control.blur();
    }
});
find("speed", HTMLElement).addEventListener("change", () => find("position", HTMLElement).focus());

keepUpdating();
keepAsking();
requestAnimationFrame(frame);
