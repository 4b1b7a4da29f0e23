// Notices as Block Kit. All of it is plain text, in which Slack finds no mention, link or formatting.

export interface Notice {
  /** What it tells of, so that a retry does not post it again. */
  keys: string[];
  sign: string;
  title: string;
  lines: string[];
  /** Small print, such as the owner and the contacts. */
  notes: string[];
}

/** Slack's, but for `message`: it refuses blocks of about 13,000 characters, and says so nowhere. */
const LIMITS = { header: 150, section: 3000, blocks: 50, text: 4000, message: 12_000 };
const MAX_NOTES = 6;
const MAX_NOTE_CHARS = 300;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** Escapes, and cuts to a length that counts the escapes and splits none. */
export function fit(text: string, limit: number): string {
  const escaped = text
    .toWellFormed()
    .replace(/[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069]/gu, ' ')
    .replace(/[&<>]/g, (char) => ENTITIES[char] ?? char);
  if (escaped.length <= limit) return escaped;
  return `${escaped.slice(0, limit - 1).replace(/&[a-z]*$|[\ud800-\udbff]$/, '')}…`;
}

/** So that a name or a value cannot pass for a line of its own. */
const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();

/** Mattermost and its like show only `text`, and act on a bare @name or address in it. */
const defused = (text: string) => text.replace(/(?<!\w)@|:(?=\/\/)|\](?=\()|\bwww(?=\.)/gi, '$&\u200b');

const plain = (text: string, limit: number) => ({ type: 'plain_text', text: fit(text, limit), emoji: false });

function blocksOf({ sign, title, lines, notes }: Notice): object[] {
  const body = lines.map(oneLine).filter(Boolean).join('\n');
  const small = notes.map(oneLine).filter(Boolean).slice(0, MAX_NOTES);
  const elements = small.map((note) => plain(note, MAX_NOTE_CHARS));
  return [
    { type: 'header', text: plain(`${sign} ${oneLine(title)}`, LIMITS.header) },
    ...(body ? [{ type: 'section', text: plain(body, LIMITS.section) }] : []),
    ...(elements.length > 0 ? [{ type: 'context', elements }] : []),
  ];
}

const textOf = ({ sign, title, lines, notes }: Notice) =>
  defused([`${sign} ${title}`, ...lines, notes.join(' · ')].map(oneLine).filter(Boolean).join('\n'));

export function toMessage(notices: Notice[]) {
  return {
    text: fit(notices.map(textOf).join('\n\n'), LIMITS.text),
    blocks: notices.flatMap(blocksOf),
    mrkdwn: false,
    parse: 'none',
    unfurl_links: false,
    unfurl_media: false,
  };
}

function isOneMessage(notices: Notice[]): boolean {
  const { text, blocks } = toMessage(notices);
  // A text at its limit has been cut, and a receiver that shows no blocks would lose a notice.
  return (
    blocks.length <= LIMITS.blocks &&
    text.length < LIMITS.text - 10 &&
    JSON.stringify(blocks).length <= LIMITS.message
  );
}

/** In order, as few messages as hold them. */
export function pack(notices: Notice[]): Notice[][] {
  const messages: Notice[][] = [];
  for (const notice of notices) {
    const last = messages.at(-1);
    if (last && isOneMessage([...last, notice])) last.push(notice);
    else messages.push([notice]);
  }
  return messages;
}
