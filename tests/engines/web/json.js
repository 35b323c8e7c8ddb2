import { Actor, Sheet } from "./spritewright_runtime.js";

const sheet = await Sheet.load("hero.json");
const canvas = Object.assign(document.createElement("canvas"), { width: plan.width, height: plan.height });
const context = Object.assign(canvas.getContext("2d"), { fillStyle: plan.background, imageSmoothingEnabled: false });
context.fillRect(0, 0, plan.width, plan.height);

finish(canvas, stage({
  still: (x, y, frame) => new Actor(sheet, frame, x, y).draw(context),
  play: (x, y, name) => {
    const actor = new Actor(sheet, name, x, y);
    return {
      tick: () => actor.update(0.001),
      frame: () => actor.sprite.path,
      hitbox: (marker) => boundsOf(actor.marker(marker)),
      freeze: () => actor.draw(context),
    };
  },
}));
