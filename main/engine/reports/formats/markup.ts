import { printable } from '../../../../shared/printable.ts';

/** Made only by `markup`, so that a plain string is always escaped. */
class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}
export type { Markup };

type Part = Markup | string | number | false | undefined | Part[];

function toText(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (Array.isArray(part)) return part.map(toText).join('');
  if (part === false || part === undefined) return '';
  if (typeof part === 'number') return String(Number(part.toFixed(2)));
  return printable(part.replace(/[\t\r\n]+/g, ' ')).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

export const markup = (template: TemplateStringsArray, ...parts: Part[]): Markup =>
  new Markup(template.map((text, at) => text + toText(parts[at])).join(''));
