// Answers the commands that cases.py describes. `spawn(name)` makes an actor, or what stands for one in an engine.
export function answers(text, spawn) {
  const actors = {}, states = {};
  const commands = {
    actor(id, name, ...words) {
      const [speed, x, y, scaleX, scaleY, angle, flipX, flipY] = words.map(Number);
      actors[id] = Object.assign(spawn(name), { speed, x, y, scaleX, scaleY, angle, flipX: !!flipX, flipY: !!flipY });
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
    restore: (id) => (actors[id] = spawn("point0")).restore(JSON.parse(states[id])),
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
    fight(id, name, other, otherName, seconds, times) {
      let hits = 0;
      for (let n = 0; n < times; n++) {
        commands.wait(id, seconds);
        commands.travel(id);
        if (actors[id].hit(name, actors[other], otherName)) hits++;
      }
      return [hits];
    },
    update(id, seconds) {
      const events = actors[id].update(Number(seconds));
      return [actors[id].frame, +actors[id].finished, ...events.map(({ n }) => n)];
    },
    events: (id, seconds) => actors[id].update(Number(seconds)).map(({ n }) => n),
    markers: (id) => actors[id].markers().flatMap((s) => [s.values.n, s.left, s.top, s.right, s.bottom, ...s.points.flat()]),
    overlaps: (id, name, other, otherName) => [+actors[id].overlaps(name, actors[other], otherName)],
    hit(id, name, other, otherName) {
      const s = actors[id].hit(name, actors[other], otherName);
      return s ? [s.values.n, s.left, s.top] : [];
    },
  };
  const lines = text.split("\n").map((line) => line.split(" "));
  return lines.map(([command, ...words]) => commands[command](...words)?.join(" ")).filter((it) => it !== undefined).join("\n");
}
