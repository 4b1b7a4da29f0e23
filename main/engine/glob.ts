/** `*` is any text and `?` one character. It never backtracks past the last star, so no pattern is slow. */
export function fitsGlobExactly(glob: string, name: string): boolean {
  let [at, from, star, resume] = [0, 0, -1, 0];
  while (from < name.length) {
    if (glob[at] === '*') [star, resume] = [at++, from];
    else if (glob[at] === '?' || glob[at] === name[from]) [at, from] = [at + 1, from + 1];
    else if (star < 0) return false;
    else [at, from] = [star + 1, ++resume];
  }
  while (glob[at] === '*') at++;
  return at === glob.length;
}

/** In any letter case. */
export const fitsGlob = (glob: string, name: string): boolean =>
  fitsGlobExactly(glob.toLowerCase(), name.toLowerCase());
