// Follows the manual's scene. That for Aseprite JSON has `spawn` and `hitbox`; the other imports the helper.
class Probe extends Level {
  update() {}

  create() {
    if (this.spawn) super.create();
    const findings = stage({
      still: (x, y, frame) => {
        const image = this.add.image(x, y, "hero", frame);
        if (!image.frame.customPivot) image.setOrigin(0);
      },
      panel: (...where) => this.panel(...where),
      play: (x, y, name) => {
        const actor = this.spawn ? null : new PhaserActor(this.add.sprite(x, y, "hero"));
        const sprite = actor?.sprite.on("framevalues", (values) => x < 0 && events.push(values)).play(name) ?? this.spawn(x, y, name);
        return {
          tick: () => sprite.anims.update(0, 1),
          frame: () => sprite.frame.customData.sprite ?? sprite.frame.name,
          hitbox: (marker) => (actor ? boundsOf(actor.marker(marker)) : hitbox(sprite, marker)),
          freeze: () => sprite.anims.pause(),
        };
      },
      fight: ({ scale: [scaleX, scaleY], angle, speed, offset }) => {
        const [hero, slime] = [0, offset].map((x) => new PhaserActor(this.add.sprite(x, 0, "hero")));
        const container = this.add.container(-500, -500, [hero.sprite, slime.sprite]);
        hero.sprite.setScale(Math.abs(scaleX), scaleY).setFlipX(scaleX < 0).setAngle(angle);
        hero.sprite[speed < 0 ? "playReverse" : "play"]({ key: "attack", timeScale: Math.abs(speed) });
        slime.sprite.play("slime_idle");
        const tick = (seconds) => {
          this.events.emit("preupdate");
          hero.sprite.anims.update(0, seconds * 1000);
        };
        return { hero, slime, tick, end: () => container.destroy() };
      },
    });
    this.game.events.once("postrender", () => {
      this.game.loop.stop();
      finish(this.game.canvas, findings);
    });
  }
}

new Phaser.Game({
  type: Phaser.WEBGL,
  width: plan.width,
  height: plan.height,
  backgroundColor: plan.background,
  pixelArt: true,
  banner: false,
  audio: { noAudio: true },
  scene: Probe,
});
