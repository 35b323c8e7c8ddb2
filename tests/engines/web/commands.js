// Answers the commands of runtimes/cases.py with the actors of Phaser or PixiJS, made to look like the canvas's.
import { answers } from "./commands.mjs";
import { PhaserActor, PixiActor, PixiSheet } from "./spritewright_runtime.js";

const text = await (await fetch("commands.txt")).text();
const finish = (spawn) => parent.postMessage({ output: answers(text, spawn), complaints });

function forward(actor, holder, keys) {
  for (const [key, name] of Object.entries(keys)) {
    Object.defineProperty(actor, key, { get: () => holder[name], set: (value) => { holder[name] = value; } });
  }
  return actor;
}

function phaserActor(scene) {
  const sprite = scene.make.sprite({ key: "hero", add: false }), actor = new PhaserActor(sprite);
  // Each actor is updated by itself, so its listener is called in place of the scene's event.
  const preupdate = scene.events.listeners("preupdate").at(-1);
  scene.events.off("preupdate", preupdate);
  let events = [];
  sprite.on("framevalues", (values) => events.push(values));
  const { seek, save, restore } = PhaserActor.prototype;
  return Object.assign(forward(actor, sprite, { x: "x", y: "y", scaleX: "scaleX", scaleY: "scaleY", angle: "angle" }), {
    play(key, restart) {
      if (!sprite.anims.currentAnim) sprite.setFlip(this.flipX, this.flipY);
      if (restart || !sprite.anims.isPlaying) events = [];
      // Phaser has a second way to start an animation again.
      if (restart && sprite.anims.isPlaying && this.speed > 0 && sprite.anims.forward) return void sprite.anims.restart();
      sprite[this.speed < 0 ? "playReverse" : "play"]({ key, timeScale: Math.abs(this.speed) }, !restart);
    },
    update(seconds) {
      preupdate();
      sprite.anims.update(0, seconds * 1000);
      return events.splice(0);
    },
    seek(seconds) {
      events = [];
      seek.call(this, seconds);
    },
    save: () => ({ ...save.call(actor), events, speed: actor.speed }),
    restore(state) {
      [events, this.speed] = [state.events, state.speed];
      restore.call(this, state);
    },
  });
}

function pixiActor(sheet, name) {
  const actor = new PixiActor(sheet, name), { scale } = actor.view;
  forward(forward(actor, actor.view, { x: "x", y: "y", angle: "angle" }), scale, { scaleX: "x", scaleY: "y" });
  const flipping = (axis) => ({ set: (isFlipped) => { scale[axis] *= isFlipped ? -1 : 1; } });
  return Object.defineProperties(actor, { flipX: flipping("x"), flipY: flipping("y") });
}

if (globalThis.PIXI) {
  const sheet = new PixiSheet(PIXI, await PIXI.Assets.load("hero.json"));
  finish((name) => pixiActor(sheet, name));
} else {
  const scene = {
    preload() {
      this.load.multiatlas("hero", "hero.json");
      this.load.animation("hero-anims", "hero.anims.json");
    },
    create() {
      this.game.loop.stop();
      finish(() => phaserActor(this));
    },
  };
  new Phaser.Game({ type: Phaser.CANVAS, width: 8, height: 8, banner: false, audio: { noAudio: true }, scene });
}
