import { EACH, fieldName } from '../../../shared/metadata/field-paths.ts';

/** A name, or null for each element of an array or value of a map. */
type Step = string | null;

/** A path from the governance topic can be any length. Past this, it masks all that lies below. */
const MAX_STEPS = 200;

/** The steps of a path such as `value.items[].sku`, its side first. */
export function stepsOf(path: string): Step[] {
  const steps = path.split('.').flatMap((step) => {
    const name = fieldName(step);
    return [
      name === '*' ? null : name,
      ...step
        .split(EACH)
        .slice(1)
        .map(() => null),
    ];
  });
  return steps.slice(0, MAX_STEPS);
}

export function isWithin(path: string, outer: string): boolean {
  const names = (each: string) => stepsOf(each).filter((step) => step !== null);
  const inner = names(path);
  return names(outer).every((name, at) => name === inner[at]);
}

/** A mask, and how many of its steps lead to here. */
interface Trail {
  path: string;
  steps: Step[];
  taken: number;
}

/**
 * What is masked at one place of a payload and below. Paths are read generously: one with `[]` also fits where there
 * is a single element and no array, and one without also fits each element of an array.
 */
export class Rule {
  /** The mask that hides this whole value. */
  readonly whole: string | null;
  /** The mask that hides it if it is no object or array. */
  readonly scalar: string | null;
  /** Every mask at or below this place. */
  readonly paths: string[];
  readonly #trails: Trail[];
  readonly #members = new Map<string, Rule | null | undefined>();
  #others: Rule | null | undefined;
  #elements: Rule | undefined;

  private constructor(trails: Trail[]) {
    this.#trails = trails;
    this.paths = [...new Set(trails.map(({ path }) => path))];
    this.whole = trails.find(({ steps, taken }) => taken === steps.length)?.path ?? null;
    this.scalar = trails.find((trail) => nextName(trail) < 0)?.path ?? null;
    for (const trail of trails) {
      const name = trail.steps[nextName(trail)];
      if (name != null) this.#members.set(name, undefined);
    }
  }

  /** Null if no path is on that side. */
  static of(side: string, paths: string[]): Rule | null {
    return Rule.#from(
      paths
        .map((path) => ({ path, steps: stepsOf(path), taken: 1 }))
        .filter(({ steps }) => steps[0] === side),
    );
  }

  static #from(trails: Trail[]): Rule | null {
    const distinct = new Map(trails.map((trail) => [`${trail.taken} ${trail.path}`, trail]));
    return distinct.size > 0 ? new Rule([...distinct.values()]) : null;
  }

  member(name: string): Rule | null {
    if (!this.#members.has(name))
      return this.#others === undefined ? (this.#others = this.#below(null)) : this.#others;
    let rule = this.#members.get(name);
    if (rule === undefined) this.#members.set(name, (rule = this.#below(name)));
    return rule;
  }

  get elements(): Rule {
    return (this.#elements ??= this.#trails.some(isAtEach)
      ? new Rule(
          this.#trails.map((trail) => (isAtEach(trail) ? { ...trail, taken: trail.taken + 1 } : trail)),
        )
      : this);
  }

  #below(name: string | null): Rule | null {
    return Rule.#from(
      this.#trails.flatMap((trail) => [
        ...(isAtEach(trail) ? [{ ...trail, taken: trail.taken + 1 }] : []),
        ...(trail.steps[nextName(trail)] === name ? [{ ...trail, taken: nextName(trail) + 1 }] : []),
      ]),
    );
  }
}

const isAtEach = ({ steps, taken }: Trail) => steps[taken] === null;
const nextName = ({ steps, taken }: Trail) => steps.findIndex((step, at) => at >= taken && step !== null);
