import { failAt, type Span } from './mistakes.ts';

export interface Token extends Span {
  kind: 'word' | 'quoted' | 'text' | 'number' | 'symbol' | 'end';
  /** Without its quotes. */
  value: string;
  /** A word in upper case, or a symbol. Empty for the rest. */
  key: string;
}

const MAX_CHARS = 200_000;
const SPACE = /(?:\s+|--[^\n]*|\/\*[^]*?\*\/)*/y;
const PATTERNS = [
  ['number', /0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/iy],
  ['word', /[\p{L}_][\p{L}\p{M}\p{N}_$]*/uy],
  ['text', /'[^']*(?:''[^']*)*'(?!')/y],
  ['quoted', /"[^"]*(?:""[^"]*)*"(?!")|`[^`]*(?:``[^`]*)*`(?!`)/y],
  ['symbol', /->>|->|\|\||<<|>>|<=|>=|<>|!=|==|&&|\/(?!\*)|[-+*%&|~<>=(),;.[\]]/y],
] as const;

/** Reads tokens on demand, since what follows FROM or a dot has rules of its own. */
export class Lexer {
  readonly text: string;
  /** The end of the last thing taken. */
  position = 0;
  #next: Token | undefined;

  constructor(text: string) {
    this.text = text;
    if (text.length > MAX_CHARS)
      this.fail(
        { start: MAX_CHARS, end: text.length },
        'The SQL is too long',
        'Keep it under 200,000 characters.',
      );
  }

  fail(span: Span, message: string, remedy: string): never {
    failAt(this.text, span, message, remedy);
  }

  get next(): Token {
    return (this.#next ??= this.#read());
  }

  take(): Token {
    const token = this.next;
    this.moveTo(token.end);
    return token;
  }

  /** Takes these keywords or symbols if they all come next. */
  accept(...keys: string[]): boolean {
    const before = this.position;
    for (const key of keys) {
      if (this.next.key !== key) {
        if (this.position !== before) this.moveTo(before);
        return false;
      }
      this.take();
    }
    return true;
  }

  /** Takes whichever of these comes next. Each may be several words. */
  acceptOne(...choices: string[]): string | undefined {
    return choices.find((choice) => this.accept(...choice.split(' ')));
  }

  expect(key: string): void {
    if (!this.accept(key)) this.unexpected(/\w/.test(key) ? key : `"${key}"`);
  }

  unexpected(wanted: string, remedy = `Write ${wanted} there.`): never {
    const { kind, start, end } = this.next;
    const found = this.text.slice(start, Math.min(end, start + 40));
    const shown = kind === 'text' || kind === 'quoted' ? found : `"${found}"`;
    this.fail(
      this.next,
      kind === 'end' ? 'Syntax error: the SQL ends too soon' : `Syntax error at ${shown}`,
      remedy,
    );
  }

  /** What a sticky pattern matches right at the position, without taking it. */
  look(pattern: RegExp, at = this.position): string | undefined {
    pattern.lastIndex = at;
    return pattern.exec(this.text)?.[0];
  }

  /** Takes what a sticky pattern matches, after any space if `spaced`. */
  takeRaw(pattern: RegExp, spaced = false): string | undefined {
    const start = spaced ? this.nextStart : this.position;
    const found = this.look(pattern, start);
    if (found !== undefined) this.moveTo(start + found.length);
    return found;
  }

  get nextStart(): number {
    return this.position + (this.look(SPACE)?.length ?? 0);
  }

  moveTo(position: number): void {
    this.position = position;
    this.#next = undefined;
  }

  #read(): Token {
    const start = this.nextStart;
    if (start >= this.text.length)
      return { kind: 'end', value: '', key: '', start: this.position, end: this.position };
    for (const [kind, pattern] of PATTERNS) {
      const found = this.look(pattern, start);
      if (found === undefined) continue;
      const span = { start, end: start + found.length };
      const quote = found.charAt(0);
      if (kind === 'text' || kind === 'quoted')
        return { kind, value: found.slice(1, -1).replaceAll(quote + quote, quote), key: '', ...span };
      if (kind === 'number' && this.look(/[\p{L}_]/uy, span.end))
        this.fail(span, 'Syntax error: letters follow this number', "Put text in single quotes: '5m'.");
      return { kind, value: found, key: kind === 'number' ? '' : found.toUpperCase(), ...span };
    }
    const char = String.fromCodePoint(this.text.codePointAt(start) ?? 0);
    const rest = { start, end: this.text.length };
    if (char === '/') this.fail(rest, 'Syntax error: this comment is never closed', 'End it with */.');
    if (`'"\``.includes(char))
      this.fail(
        rest,
        'Syntax error: this quote is never closed',
        `End it with ${char}. Inside, write ${char} twice.`,
      );
    const remedy = /[‘’“”]/.test(char)
      ? "Use straight quotes: 'text'."
      : "Remove it, or put text in single quotes: 'text'.";
    this.fail({ start, end: start + char.length }, `Syntax error at "${char}"`, remedy);
  }
}
