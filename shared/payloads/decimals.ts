const DECIMAL = /^([-+]?)(\d+)(?:\.(\d+))?(?:e([-+]?\d{1,15}))?$/i;

/** As `sign` × 0.`digits` × 10^`exponent`, so that no size of number costs more than its text. */
function split(text: string) {
  const [, minus, whole, fraction = '', power = 0] = DECIMAL.exec(text) ?? [];
  if (whole === undefined) return null;
  const all = whole + fraction;
  const first = all.search(/[1-9]/);
  if (first < 0) return { sign: 0, exponent: 0, digits: '' };
  let end = all.length;
  while (all[end - 1] === '0') end--;
  return {
    sign: minus === '-' ? -1 : 1,
    exponent: whole.length - first + Number(power),
    digits: all.slice(first, end),
  };
}

export const isDecimal = (text: string): boolean => DECIMAL.test(text);

/** The same for two spellings of one number. Null if it is no number. */
export function decimalKey(text: string): string | null {
  const parts = split(text);
  return parts && `${parts.sign} ${parts.exponent} ${parts.digits}`;
}

/** -1, 0 or 1, with no rounding. Null if either is no number. */
export function compareDecimals(left: string, right: string): number | null {
  const [a, b] = [split(left), split(right)];
  if (!a || !b) return null;
  if (a.sign !== b.sign) return Math.sign(a.sign - b.sign);
  const size =
    Math.sign(a.exponent - b.exponent) || Number(a.digits > b.digits) - Number(a.digits < b.digits);
  return size * a.sign || 0;
}
