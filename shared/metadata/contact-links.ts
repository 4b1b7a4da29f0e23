const MAIL = /^[\w.+'-]+@[\p{L}\p{N}-]+(\.[\p{L}\p{N}-]+)*$/u;

export const isMailAddress = (text: string): boolean => MAIL.test(text);

/**
 * The address to hand to the system, or null if it may not be opened. Contacts come from the governance topic,
 * so no other scheme is passed on, and no mail link with a body or an attachment.
 */
export function safeLink(text: string): string | null {
  const mail = text.replace(/^mailto:/i, '');
  if (isMailAddress(mail)) return `mailto:${mail}`;
  if (/^tel:\+?[\d().-]+$/.test(text)) return text;
  const url = /^https?:\/\/\S+$/i.test(text) ? URL.parse(text) : null;
  // A login before the host would disguise where the link goes.
  return url && !url.username && !url.password ? url.href : null;
}
