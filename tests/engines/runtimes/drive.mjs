import { readFileSync } from "node:fs";
import { answers } from "./commands.mjs";
import { Actor, Sheet } from "./spritewright_runtime.js";

const sheet = new Sheet(JSON.parse(readFileSync("hero.json", "utf8")));
console.log(answers(readFileSync("commands.txt", "utf8"), (name) => new Actor(sheet, name)));
