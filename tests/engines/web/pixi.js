import { PixiActor, PixiSheet } from "./spritewright_runtime.js";

const loaded = await PIXI.Assets.load("hero.json"), sheet = new PixiSheet(PIXI, loaded);
const renderer = await PIXI.autoDetectRenderer({
  preference: "webgl",
  width: plan.width,
  height: plan.height,
  background: plan.background,
});
for (const page of [loaded, ...loaded.linkedSheets]) page.textureSource.scaleMode = "nearest";

// The plan counts in the page's pixels, and PixiJS in those divided by the sheet's scale.
const zoom = loaded.resolution;
const world = new PIXI.Container({ scale: zoom });
const findings = stage({
  still: (x, y, frame) => world.addChild(new PIXI.Sprite({ texture: sheet.texture(frame), x: x / zoom, y: y / zoom })),
  panel: (x, y, frame, width, height) => world.addChild(new PIXI.NineSliceSprite(
    { texture: sheet.texture(frame), x: x / zoom, y: y / zoom, width: width / zoom, height: height / zoom })),
  play: (x, y, name) => {
    const actor = new PixiActor(sheet, name, x / zoom, y / zoom);
    world.addChild(actor.view);
    return {
      tick: () => actor.update(0.001),
      frame: () => actor.view.children[0].texture.label,
      hitbox: (marker) => boundsOf(actor.marker(marker)),
      freeze: () => {},
    };
  },
  fight: ({ scale, angle, speed, offset }) => {
    const hero = Object.assign(new PixiActor(sheet, "idle"), { speed }), slime = new PixiActor(sheet, "slime_idle", offset);
    hero.view.scale.set(...scale);
    new PIXI.Container({ x: 9, y: 4, children: [hero.view, slime.view] }).children[0].angle = angle;
    hero.play("attack");
    return { hero, slime, tick: (seconds) => hero.update(seconds) };
  },
});
renderer.render(new PIXI.Container({ children: [world] }));
finish(renderer.canvas, findings);
