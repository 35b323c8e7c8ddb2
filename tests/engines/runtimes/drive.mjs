// Answers the commands that cases.py describes.
import { readFileSync } from "node:fs";
import { Actor, Sheet } from "./spritewright_runtime.js";

const sheet = new Sheet(JSON.parse(readFileSync("hero.json", "utf8"))), actors = {};
const commands = {
  actor(id, name, ...words) {
    const [speed, x, y, scaleX, scaleY, angle, flipX, flipY] = words.map(Number);
    actors[id] = Object.assign(new Actor(sheet, name, x, y), { speed, scaleX, scaleY, angle, flipX: !!flipX, flipY: !!flipY });
    actors[id].play(name, true);
  },
  play: (id, name, restart) => actors[id].play(name, restart === "1"),
  update(id, seconds) {
    const events = actors[id].update(Number(seconds));
    return [actors[id].frame, +actors[id].finished, ...events.map(({ n }) => n)];
  },
  markers: (id) => actors[id].markers().flatMap((s) =>
    [s.values.n, s.left, s.top, s.right, s.bottom, ...(s.type === "circle" ? [] : s.points.flat())]),
  overlaps: (id, name, other, otherName) => [+actors[id].overlaps(name, actors[other], otherName)],
  hit: (id, name, other, otherName) => [actors[id].hit(name, actors[other], otherName)?.values.n],
};
const lines = readFileSync("commands.txt", "utf8").split("\n").map((line) => line.split(" "));
console.log(lines.map(([command, ...words]) => commands[command](...words)?.join(" ")).filter((it) => it !== undefined).join("\n"));
