/** Yes, no, or why it cannot be told. */
export type Truth = boolean | string[];

const doubtsIn = (truths: Truth[]) => truths.filter((truth) => typeof truth !== 'boolean').flat();

export function allOf(truths: Truth[]): Truth {
  if (truths.includes(false)) return false;
  return truths.every((truth) => truth === true) || doubtsIn(truths);
}

export function anyOf(truths: Truth[]): Truth {
  if (truths.includes(true)) return true;
  return truths.some((truth) => truth !== false) && doubtsIn(truths);
}

export const not = (truth: Truth): Truth => (typeof truth === 'boolean' ? !truth : truth);

export const doubtsOf = (...truths: Truth[]): string[] => [...new Set(doubtsIn(truths))];
