// What every engine is asked. An engine's own script follows this, in one module.

const plan = await (await fetch("plan.json")).json();

// `engine` has still(x, y, frame) and play(x, y, name), and may have panel(x, y, frame, width, height).
// What `play` returns has tick(), which lets one millisecond pass, frame(), hitbox(name) and freeze().
// `fight(way)`, where there is one, returns the actors `hero` and `slime`, tick(seconds) and perhaps end().
function stage(engine) {
  for (const { x, y, frame } of plan.stills) engine.still(x, y, frame);
  for (const { x, y, frame, width, height } of plan.panels) engine.panel(x, y, frame, width, height);
  const hitboxes = plan.moments.map(({ x, y, animation, ms }) => {
    const actor = engine.play(x, y, animation);
    for (let now = 0; now < ms; now++) actor.tick();
    actor.freeze();
    const box = actor.hitbox(plan.marker);
    return box ? [box.x, box.y, box.width, box.height] : null;
  });
  const changes = plan.timings.map(({ animation, ms }) => {
    const actor = engine.play(-1000, -1000, animation);
    const seen = [[0, actor.frame()]];
    for (let now = 1; now <= ms; now++) {
      actor.tick();
      if (actor.frame() !== seen.at(-1)[1]) seen.push([now, actor.frame()]);
    }
    actor.freeze();
    return seen;
  });
  const hits = plan.rates.map((rate) => Object.fromEntries(Object.entries(plan.fights).map(([name, way]) => {
    const { hero, slime, tick, end } = engine.fight(way);
    let count = 0;
    for (let frame = 0; frame < rate; frame++) {
      tick(1 / rate);
      if (hero.hit("blade", slime, "hurtbox")) count++;
    }
    end?.();
    return [name, count];
  })));
  return { hitboxes, changes, hits, events };
}

const events = [];
const boundsOf = (shape) => shape && { x: shape.left, y: shape.top, width: shape.right - shape.left, height: shape.bottom - shape.top };

function finish(canvas, findings) {
  parent.postMessage({ ...findings, picture: canvas.toDataURL(), complaints });
}
