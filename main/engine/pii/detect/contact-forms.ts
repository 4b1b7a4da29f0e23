import { isIPv4, isIPv6 } from 'node:net';
import { isPossiblePhoneNumber, isValidPhoneNumber } from 'libphonenumber-js/min';
import { anyOf, digitsOf, isHash, isUuid, SERIAL, shareOf } from './column.ts';
import type { Form } from './form.ts';

export const ROLE =
  /^(?:no-?reply|do-?not-?reply|postmaster|mailer-daemon|root|git|support|info|help|sales|billing|alerts?|notifications?|newsletter|orders|team|ops|on-?call|service|system|bounces?)(?:\+.*)?$/i;
export const NO_MAIL_DOMAIN =
  /\.(?:png|jpe?g|gif|svg|webp|ico|css|m?js|json|service|internal|svc|amazonaws\.com|gserviceaccount\.com|cluster\.local)$/i;

/** Not a mailbox of a role, a Message-ID, a hashed or masked address, or `logo@2x.png`. */
function isPersonsMail(text: string): boolean {
  const [local = '', domain = ''] = text.split('@');
  const isGenerated =
    isHash(local) || isUuid(local) || /^\d{10}.*\.|JavaMail|^(?=.*\d)[\da-f]{16,}$/.test(local);
  const isKerberos = /[a-z]/.test(local) && /^[A-Z.]+$/.test(domain);
  return (
    !isKerberos &&
    !ROLE.test(local) &&
    !isGenerated &&
    !/^.?x{3,}.?$/i.test(local) &&
    !NO_MAIL_DOMAIN.test(domain)
  );
}

export const NO_MAIL_NAME = anyOf(
  'message_id msg_id in_reply_to references content_id ssh principal upstream remote',
);

export const EMAIL: Form = {
  kind: 'email',
  what: 'mail addresses',
  // Not after a mask, nor as the login of a URL, nor as in git@host:path.
  shape:
    /(?<![*•.%+-]|:\/\/(?:[^\s/@]{0,64}:)?)[\p{L}\d_][\p{L}\d_.%+'-]{0,63}(?:@|%40)(?:[\p{L}\d-]{1,63}\.){1,6}\p{L}{2,24}(?!:[\w~/-]{1,60}[/.]|\.\p{L})/u,
  isValid: (text) => isPersonsMail(text.replace('%40', '@')),
  cue: anyOf('*mail* correo courriel почта 邮箱 メール 이메일'),
  unannounced: 1,
  unmistakable: true,
  isOther: (name) => NO_MAIL_NAME.test(name),
  confidence: 0.97,
};

const PHONE_CUE = anyOf(`
  *phone phone* tel tel_no telefon* *telefon telefoon* tlf tfno mobile mobil mobil_nummer mobile_no mobiel mob cell
  celular cellulare movil handy* portable fax msisdn whatsapp sms caller callee call callback ring dial ruf_nummer
  contact_n(?:o|umber|br) телефон* 电话 手机 電話 전화`);
const NO_PHONE_NAME = (name: string) => SERIAL.test(name) || /\b(?:delta|diff|change|balance)\b/.test(name);
const EXTENSION = / ?(?:x|ext\.?) ?\d{1,6}$/i;
export const STARTS_WITH_DATE = /^(?:(?:19|20)\d\d[-./]\d\d[-./]\d\d|\d\d[-./]\d\d[-./](?:19|20)\d\d)(?!\d)/;

const isOddDigits = (digits: string) => /^(\d)\1+$/.test(digits);

/** As North America, or a country with a trunk zero, writes them. */
function isWrittenLikePhone(written: string): boolean {
  const text = written.replace(EXTENSION, '');
  const { length } = digitsOf(text);
  if (/^(?:1[-. ])?(?:[2-9]\d\d([-. ])[2-9]\d\d\1|555[-. ]\d{3}[-. ])\d{4}$/.test(text)) return true;
  if (/^(?:1 ?)?\(\d{2,5}\) ?\d[\d .-]+$/.test(text)) return length >= 9 && length <= 13;
  const isOtherCode = STARTS_WITH_DATE.test(text) || /^\d{5}-\d{4}$|^\d{3}-\d\d-\d{4}$|^\d+\.\d+$/.test(text);
  return /^0[1-9]\d{0,4}(?:[ ./-]\d{2,8}){1,4}$/.test(text) && length >= 9 && length <= 12 && !isOtherCode;
}

function mayBePhone(text: string): boolean {
  const digits = digitsOf(text.replace(EXTENSION, ''));
  const isOtherNumber =
    STARTS_WITH_DATE.test(text) || /^\d+\.\d+$|^1[5-9]\d{8}(?:\d{3})?$/.test(text) || isIPv4(text);
  return digits.length >= 7 && digits.length <= 15 && !isOddDigits(digits) && !isOtherNumber;
}

/** Bare digits could be anything, so the name must end in the cue: a `cell tower` is no phone. */
const ENDS_IN_PHONE_CUE = new RegExp(
  `(?:${PHONE_CUE.source}|^contact)(?: (?:number|num|no|nr|nummer|\\d+|e|home|work|primary|secondary|raw|me|us|on|at|is))*$`,
);

export const PHONES: Form[] = [
  {
    kind: 'phone',
    what: 'international phone numbers',
    shape: /(?:\(?\+|00(?=\d{1,3} ))[1-9](?:[ ().-]{0,2}\d){6,15}(?: ?(?:x|ext\.?) ?\d{1,6})?/u,
    isValid: (text) =>
      !/^\+\d+\.\d{1,6}$/.test(text) && isPossiblePhoneNumber(text.replace(/^\(?\+|^00/, '+')),
    cue: PHONE_CUE,
    unannounced: 1,
    isOther: (name, shaped) =>
      NO_PHONE_NAME(name) || (shaped.length < 3 && !shaped.some((text) => isValidPhoneNumber(text))),
    confidence: 0.92,
  },
  {
    kind: 'phone',
    what: 'numbers written like phone numbers',
    shape:
      /(?:1[-. ])?(?:\(\d{2,5}\) ?|\d{2,5}[ ./-])\d{2,8}(?:[ .-]\d{2,8}){0,3}(?<=[\d ()./-]{10})(?: ?x\d{1,6})?/u,
    isValid: isWrittenLikePhone,
    cue: PHONE_CUE,
    unannounced: 3,
    // Two in three random numbers of that layout could be North American.
    rate: 0.95,
    isOther: NO_PHONE_NAME,
    confidence: 0.8,
  },
  {
    kind: 'phone',
    what: 'numbers as long as a phone number',
    shape: /[+(]{0,2}\d(?:[ ()./-]{0,3}\d){6,15}(?: ?(?:x|ext\.?) ?\d{1,6})?/u,
    isValid: mayBePhone,
    cue: ENDS_IN_PHONE_CUE,
    confidence: 0.75,
  },
];

export const MACHINE = anyOf(`
  server broker node pod cluster gateway gw upstream backend bind listen listener dns nameserver subnet netmask mask
  cidr instance lb balancer proxy service container vip router host hostname`);
export const VERSION = anyOf(
  '*version ver v build firmware fw release rev revision oid sdk assembly driver section agent ua',
);
export const CLIENT = anyOf('client remote user visitor customer caller peer forwarded login');
const IP_WORD = anyOf(
  'ip ipv ip_addr* *_ip_address clientip remoteip srcip sourceip userip remote_addr* client_addr* forwarded_for xff',
);
const IP_CUE = new RegExp(
  `^(?:(?=.*(?:${CLIENT.source}))|(?!.*(?:${MACHINE.source}|${VERSION.source}))).*(?:${IP_WORD.source})`,
);

const isNobodys = (ip: string) => /^(?:0|127|169\.254|22[4-9]|2[3-5]\d)\.|\.0\.0$/.test(ip);
const isPrivate = (ip: string) => /^(?:10|192\.168|172\.(?:1[6-9]|2\d|3[01]))\./.test(ip);

/** Versions count up from small numbers, where addresses are spread over all of them. */
function isLikeVersion(ip: string): boolean {
  const [major = 0, minor = 0, patch = 0] = ip.split('.').map(Number);
  return major <= 30 && minor <= 50 && patch <= 100;
}

/** More than a system has servers. An access log calls its clients hosts. */
const MANY_HOSTS = 20;
const isOfMachines = (name: string) => (MACHINE.test(name) && !CLIENT.test(name)) || VERSION.test(name);
const IPV4 = /(?<![A-Za-z]\/|\b(?:[Vv]ersion|[Bb]uild|[Ff]irmware|[Rr]elease) )\d{1,3}(?:\.\d{1,3}){3}/u;

export const IPS: Form[] = [
  {
    kind: 'ip',
    what: 'public IPv4 addresses',
    shape: new RegExp(`(?!10\\.|192\\.168\\.|127\\.|172\\.(?:1[6-9]|2\\d|3[01])\\.)${IPV4.source}`, 'u'),
    isValid: (ip) => isIPv4(ip) && !isNobodys(ip) && !isLikeVersion(ip),
    cue: IP_CUE,
    unannounced: 1,
    // Random addresses have some that are reserved or look like versions, but none that cannot be.
    isOther: (name, shaped) =>
      (isOfMachines(name) && !(name === 'host' && shaped.length >= MANY_HOSTS)) ||
      shareOf(shaped, isIPv4) < 0.9,
    rate: 0.5,
    confidence: 0.9,
  },
  {
    kind: 'ip',
    what: 'IPv6 addresses',
    shape: /(?<!:)(?:[\da-f]{0,4}:){2,7}[\da-f]{1,4}(?!:)/iu,
    // Eight pairs are a hardware address.
    isValid: (ip) =>
      isIPv6(ip) && /^(?=.*\d)(?:[\da-f]{4}:|[\da-f]{3}:.*:.*:)/i.test(ip) && !/^(?:fe80|ff0)/i.test(ip),
    cue: IP_CUE,
    unannounced: 1,
    unmistakable: true,
    isOther: isOfMachines,
    confidence: 0.9,
  },
  {
    kind: 'ip',
    what: 'IPv4 addresses',
    shape: IPV4,
    isValid: (ip) => isIPv4(ip) && !isNobodys(ip),
    cue: IP_CUE,
    confidence: 0.65,
  },
  {
    kind: 'ip',
    what: 'private IPv4 addresses, too many for a few servers',
    shape: IPV4,
    isValid: (ip) => isIPv4(ip) && isPrivate(ip),
    unannounced: MANY_HOSTS,
    isOther: (name, shaped) => isOfMachines(name) || shaped.every(isLikeVersion),
    notInText: true,
    confidence: 0.6,
  },
];
