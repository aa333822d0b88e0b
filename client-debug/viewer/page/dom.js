// Building the page from nodes. Nothing is ever parsed as HTML, so names stay text.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
    const node = document.getElementById(id);
    if (!(node instanceof type)) {
        throw new Error(`the page lacks #${id}`);
    }
    return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
    const node = document.createElement(tag);
    node.className = className;
    node.append(...children);
    return node;
}

/** @param {string} colour */
export function swatch(colour) {
    const node = make("i", "swatch");
    node.style.background = colour;
    return node;
}

/**
 * Replaces those of a node's descendants that differ, which spares a layout and keeps the focus where it is.
 * What is highlighted stays as it is, so that it can be copied.
 * @param {Node} node
 * @param {Node[]} children
 */
export function refill(node, children) {
    const selection = getSelection();
    const old = [...node.childNodes];
    old.slice(children.length).forEach(child => child.remove());
    children.forEach((child, i) => {
        if (!old[i]) {
            node.appendChild(child);
        } else if (child instanceof HTMLDListElement && old[i] instanceof HTMLDListElement) {
            refill(old[i], [...child.childNodes]);
        } else if (!child.isEqualNode(old[i]) && !(selection && !selection.isCollapsed && selection.containsNode(old[i], true))) {
            old[i].replaceWith(child);
        }
    });
}

/**
 * Lists are rebuilt while the button is down, which would lose a plain click: so act on the press.
 * @param {HTMLButtonElement} button
 * @param {string} handle It also tells apart, for `refill`, two buttons that read the same.
 * @param {(handle: string) => void} action
 */
export function onPress(button, handle, action) {
    button.dataset.handle = handle;
    button.addEventListener("pointerdown", event => event.button === 0 && action(handle));
    button.addEventListener("click", event => event.detail === 0 && action(handle));
    return button;
}

/**
 * Leaves an open list alone unless its choices have changed.
 * @param {HTMLSelectElement} select
 * @param {[number, string][]} choices
 * @param {number} chosen
 */
export function offer(select, choices, chosen) {
    const listed = JSON.stringify(choices), key = `${chosen} ${listed}`;
    // The options stay while only the choice changes, so that an open list is not pulled from under the pointer.
    if (select.dataset.listed !== listed) {
        select.dataset.listed = listed;
        select.replaceChildren(...choices.map(([value, text]) => new Option(text, String(value))));
    }
    if (select.dataset.key !== key) {
        select.dataset.key = key;
        select.value = String(chosen);
    }
}

/** @type {(value: number, digits?: number) => string} */
export const short = (value, digits = 2) => String(Number(value.toFixed(digits)));

/** @type {(values: number[]) => string} */
export const triple = values => values.map(value => short(value)).join(", ");
