"use strict";
// In pixels: how near the pointer must come to a mark, and how far from it the tip stands.
const REACH = 18, TIP_GAP = 14;
// In the figure's points.
const RING_RADIUS = 4.5;
const MOST_LISTED = 4, MOST_RINGED = 200;

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const individuals = JSON.parse(document.getElementById("individuals").textContent).map(
  ([name, details]) => ({ name, details, key: folded(name) }),
);
const figures = [...document.querySelectorAll("[data-targets]")].map((element) => ({
  svg: element.querySelector("svg"),
  targets: JSON.parse(element.dataset.targets).map(([x, y, group, row]) => ({ x, y, group, who: individuals[row] })),
  hidden: new Set(),
}));
const tip = document.getElementById("tip");

function described(who) {
  const line = document.createElement("div");
  line.appendChild(document.createElement("b")).textContent = who.name;
  line.append(` ${who.details}`);
  return line;
}

function ring(figure, targets, reason) {
  figure.svg.querySelectorAll(`.${reason}`).forEach((old) => old.remove());
  for (const { x, y, group } of targets) {
    const circle = figure.svg.appendChild(document.createElementNS(figure.svg.namespaceURI, "circle"));
    const attributes = { cx: x, cy: y, r: RING_RADIUS, class: `ring ${reason}`, "data-group": group };
    Object.entries(attributes).forEach(([name, value]) => circle.setAttribute(name, value));
    circle.classList.toggle("hidden", figure.hidden.has(group));
  }
}

// Individuals with the same measurements share a place, so there may be several.
function nearest(figure, event) {
  const toScreen = figure.svg.getScreenCTM();
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toScreen.inverse());
  const distance = (mark) => Math.hypot(mark.x - x, mark.y - y);
  const near = figure.targets.filter((mark) => !figure.hidden.has(mark.group) && distance(mark) * toScreen.a < REACH);
  const least = Math.min(...near.map(distance));
  return near.filter((mark) => distance(mark) === least);
}

function list(element, some) {
  element.replaceChildren(...some.slice(0, MOST_LISTED).map(described));
  if (some.length > MOST_LISTED) element.append(`+${some.length - MOST_LISTED}`);
}

function point(figure, targets, event) {
  ring(figure, targets, "pointed");
  list(tip, targets.map((mark) => mark.who));
  tip.hidden = !targets.length;
  const room = document.documentElement.clientWidth - tip.offsetWidth;
  tip.style.left = `${Math.max(0, Math.min(event.clientX - tip.offsetWidth / 2, room))}px`;
  tip.style.top = `${Math.max(0, event.clientY - tip.offsetHeight - TIP_GAP)}px`;
}

function toggle(figure, button) {
  const group = Number(button.dataset.toggles);
  if (!figure.hidden.delete(group)) figure.hidden.add(group);
  const isHidden = figure.hidden.has(group);
  button.setAttribute("aria-pressed", !isHidden);
  figure.svg.querySelectorAll(`[data-group="${group}"]`).forEach((mark) => mark.classList.toggle("hidden", isHidden));
}

for (const figure of figures) {
  const { svg } = figure;
  for (const kind of ["pointermove", "click"]) {
    svg.addEventListener(kind, (event) => point(figure, nearest(figure, event), event));
  }
  svg.addEventListener("pointerleave", (event) => point(figure, [], event));
  addEventListener("scroll", () => { tip.hidden = true; });
  for (const button of svg.querySelectorAll("[data-toggles]")) {
    button.addEventListener("click", () => toggle(figure, button));
    button.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      toggle(figure, button);
    });
  }
}

// A whole name, or a whole word of one, goes before a part: "12" finds individual 12, and not 120.
function matching(query) {
  const tests = [(key) => key === query, (key) => key.split(" ").includes(query), (key) => key.includes(query)];
  return tests.map((test) => individuals.filter((who) => test(who.key))).find((some) => some.length) ?? [];
}

const search = document.querySelector("#search input"), found = document.getElementById("found");
search?.addEventListener("input", () => {
  const query = folded(search.value.trim());
  const matches = query ? matching(query) : [];
  list(found, matches);
  if (query && !matches.length) found.textContent = found.dataset.none;
  const ringed = new Set(matches.slice(0, MOST_RINGED));
  figures.forEach((figure) => ring(figure, figure.targets.filter((mark) => ringed.has(mark.who)), "found"));
  const rings = [...document.querySelectorAll(".found")].map((ring) => [ring, ring.getBoundingClientRect()]);
  const drawn = rings.filter(([, box]) => box.width);
  const isInView = ([, box]) => box.top > found.getBoundingClientRect().bottom && box.bottom < innerHeight;
  if (!drawn.some(isInView)) drawn[0]?.[0].scrollIntoView({ block: "center" });
});
