// Answers the commands that cases.py describes.
import { readFileSync } from "node:fs";
import { Actor, Sheet } from "./spritewright_runtime.js";

const sheet = new Sheet(JSON.parse(readFileSync("hero.json", "utf8"))), actors = {}, states = {};
const commands = {
  actor(id, name, ...words) {
    const [speed, x, y, scaleX, scaleY, angle, flipX, flipY] = words.map(Number);
    actors[id] = Object.assign(new Actor(sheet, name, x, y), { speed, scaleX, scaleY, angle, flipX: !!flipX, flipY: !!flipY });
    actors[id].play(name, true);
  },
  play: (id, name, restart) => actors[id].play(name, restart === "1"),
  speed(id, speed) { actors[id].speed = Number(speed); },
  stand(id, other, x) {
    for (const key of ["y", "scaleX", "scaleY", "angle", "flipX", "flipY"]) actors[id][key] = actors[other][key];
    actors[id].x = actors[other].x + Number(x);
  },
  wait(id, seconds) { actors[id].update(Number(seconds)); },
  seek: (id, seconds) => actors[id].seek(Number(seconds)),
  rearm: (id, name) => actors[id].rearm(name === "all" ? undefined : name),
  save(id) { states[id] = JSON.stringify(actors[id].save()); },
  restore: (id) => (actors[id] = new Actor(sheet, "point0")).restore(JSON.parse(states[id])),
  travel(id) {
    const { x, y } = actors[id].takeTravel();
    return [(actors[id].x += x), (actors[id].y += y)];
  },
  clock(id) {
    const a = actors[id];
    return [a.frame, +a.finished, a.time, a.values().n ?? 0, a.values(a.animation).m ?? 0];
  },
  held(id, name) {
    const s = actors[id].marker(name), turn = (s.angle * Math.PI) / 180;
    return [Math.cos(turn), Math.sin(turn), +s.flipX, +s.flipY, +s.behind];
  },
  fight(id, other, seconds, times) {
    let hits = 0;
    for (let n = 0; n < times; n++) {
      commands.wait(id, seconds);
      commands.travel(id);
      if (actors[id].hit("blade", actors[other], "body")) hits++;
    }
    return [hits];
  },
  update(id, seconds) {
    const events = actors[id].update(Number(seconds));
    return [actors[id].frame, +actors[id].finished, ...events.map(({ n }) => n)];
  },
  markers: (id) => actors[id].markers().flatMap((s) => [s.values.n, s.left, s.top, s.right, s.bottom, ...s.points.flat()]),
  overlaps: (id, name, other, otherName) => [+actors[id].overlaps(name, actors[other], otherName)],
  hit(id, name, other, otherName) {
    const s = actors[id].hit(name, actors[other], otherName);
    return s ? [s.values.n, s.left, s.top] : [];
  },
};
const lines = readFileSync("commands.txt", "utf8").split("\n").map((line) => line.split(" "));
console.log(lines.map(([command, ...words]) => commands[command](...words)?.join(" ")).filter((it) => it !== undefined).join("\n"));
