// Compiled but not run: the helper's types, as a game in TypeScript sees them.
import { Actor, PhaserActor, Sheet } from "../../../plugins/shared/spritewright_runtime.js";

const hero = new Actor(await Sheet.load("hero.json"), "attack", 100, 100);
const slime = new PhaserActor({ health: 3 });
slime.sprite.health -= hero.hit("blade", slime, "hurtbox")?.left ?? 0;

// @ts-expect-error A frame may lack the marker.
hero.marker("hand").x;
// @ts-expect-error The target is an actor.
hero.hit("blade", "slime", "hurtbox");
// @ts-expect-error The sprite keeps its own type.
slime.sprite.wealth;
