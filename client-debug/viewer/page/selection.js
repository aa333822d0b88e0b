// What is chosen, whether the camera follows it, and the clicks that change that.
import { getJson } from "./api.js";
import { isShortcut } from "./camera.js";
import { find } from "./dom.js";
import { Inspector } from "./inspector.js";
import { Vector3 } from "./three.module.js";
import { nameOf } from "./world.js";

export class Selection {
    /** @param {import("./picture.js").Picture} picture */
    constructor(picture) {
        this.picture = picture;
        this.world = picture.world;
        this.inspector = new Inspector(this.world, handle => this.visit(handle));
        this.handle = "";
        /** @type {import("./inspector.js").Spot | undefined} */
        this.spot = undefined;
        this.following = false;
        this.followButton = find("follow", HTMLButtonElement);

        /** @type {Record<string, () => void>} */
        const keys = { Escape: () => this.choose(""), KeyC: () => this.look(), KeyF: () => this.follow(!this.following) };
        addEventListener("keydown", event => event.code in keys && isShortcut(event) && keys[event.code]());
        find("close", HTMLElement).addEventListener("click", keys.Escape);
        find("look", HTMLElement).addEventListener("click", keys.KeyC);
        this.followButton.addEventListener("click", keys.KeyF);
    }

    get body() {
        return this.world.handles.get(this.handle);
    }

    /**
     * @param {string} handle Or "" for no body.
     * @param {import("./inspector.js").Spot} [spot]
     */
    choose(handle, spot) {
        if (handle !== this.handle) {
            this.handle = handle;
            this.picture.trail.restart(handle);
            this.picture.stale = true;
            this.follow(false);
        }
        this.spot = spot;
        this.picture.terrain.choose(spot && spot.type === "map" ? spot.placement : -1).catch(() => {});
        this.followButton.hidden = !handle;
        this.inspector.showVerdict("");
        if (spot) {
            this.inspector.showSpot(spot);
        } else if (!handle) {
            this.inspector.panel.hidden = true;
        }
        this.refresh();
    }

    /** @param {string} handle */
    visit(handle) {
        this.choose(handle);
        this.look();
    }

    look() {
        const { body, picture: { orbit, bodies } } = this;
        if (body) {
            const { reach } = bodies.forms.figureOf(body);
            orbit.lookAt(body.position, Math.min(Math.max(orbit.distance, 3 * reach), 20 + 5 * reach));
        } else if (this.spot) {
            orbit.lookAt(new Vector3(...this.spot.point));
        }
    }

    /** @param {boolean} following */
    follow(following) {
        this.following = following && this.handle !== "";
        this.followButton.setAttribute("aria-pressed", String(this.following));
        this.track();
    }

    /** Call after each update. */
    track() {
        const { body } = this;
        if (body) {
            const { news } = this.world;
            if (news && !news.recording) {
                this.picture.trail.add(body.position, news.step);
            }
            if (this.following && !body.position.equals(this.picture.orbit.target)) {
                this.picture.orbit.lookAt(body.position);
            }
        }
    }

    async refresh() {
        const { handle } = this;
        const absence = this.world.news && this.world.news.recording ? "Not there at this step" : "This body is gone";
        const report = handle && (this.body ? await getJson("body", { body: handle }).catch(error => error) : new Error(absence));
        const joints = this.body && this.world.joints.length ? await getJson("joints", { body: handle }).catch(() => []) : [];
        if (report && handle === this.handle) {
            if (report instanceof Error) {
                this.inspector.show("", this.body ? "Cannot ask the daemon" : report.message, []);
            } else {
                this.inspector.showBody(report, joints);
            }
        }
    }

    /**
     * A solid body wins over a zone around it, and a zone over the map behind it, unless it is chosen already.
     * @param {import("./three.module.js").Ray} ray
     * @param {MouseEvent} event
     */
    async click(ray, event) {
        const { origin, direction } = ray;
        const asker = event.shiftKey && this.body ? this.handle : "0";
        const { solid, zone } = this.picture.bodies.pick(ray);
        /** @type {import("./inspector.js").Spot} */
        const spot = await getJson("pick", { x: origin.x, y: origin.y, z: origin.z, dx: direction.x, dy: direction.y,
            dz: direction.z, ...this.world.filter, body: asker,
            map: Number(!this.world.hidden.has("map")), water: Number(!this.world.hidden.has("water")) });
        const limit = spot.hit ? spot.distance : Infinity;
        const body = solid.distance < limit ? solid.body : zone.distance < limit && zone.body !== this.body ? zone.body : undefined;

        if (asker !== "0") {
            const verdict = body ? (await getJson("meet", { body: asker, other: body.handle })).verdict : spot.verdict;
            const name = body ? nameOf(body) + this.world.ofShard(body.handle) : spot.type === "map" ? `map model ${spot.model}` : "water";
            this.inspector.showVerdict(verdict ? `${name}: ${verdict}` : "");
        } else {
            this.choose(body ? body.handle : "", !body && spot.hit ? spot : undefined);
            if (event.detail > 1) {
                this.look();
            }
        }
    }

    /** Puts the chosen body's name over it. */
    showLabel() {
        const { body } = this;
        const label = find("label", HTMLElement);
        const figure = body && this.picture.bodies.forms.figureOf(body);
        const place = body && figure && this.picture.orbit.onPage(
            figure.offset.clone().applyQuaternion(body.rotation).add(body.position).add(new Vector3(0, 0, Math.min(figure.reach, 2))));
        label.hidden = !place;
        if (body && place) {
            label.textContent = nameOf(body);
            label.style.transform = `translate(${place.x}px, ${place.y}px) translate(-50%, -150%)`;
        }
    }
}
