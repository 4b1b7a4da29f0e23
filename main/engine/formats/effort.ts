import { malformed } from './cursor.ts';

const FREE_STEPS = 100_000;
const STEPS_A_CHARACTER = 20;

export const giveUp = (): never =>
  malformed("its schema's alternatives or defaults take too many steps for a text of this length");

/** Bounds the work of fitting one text to a schema, whose alternatives or defaults may double it at each level. */
export class Effort {
  #stepsLeft: number;

  constructor(text: string) {
    this.#stepsLeft = FREE_STEPS + STEPS_A_CHARACTER * text.length;
  }

  step(): void {
    if (--this.#stepsLeft < 0) giveUp();
  }
}
