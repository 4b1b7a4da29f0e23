import {
  endingIn,
  isHash,
  isMasked,
  isPlaceholder,
  isUuid,
  outOf,
  growing,
  anyOf,
  type Column,
  type Hit,
} from './column.ts';
import type { Form } from './form.ts';

function decoded(base64: string): string {
  return Buffer.from(base64, 'base64url').toString();
}

const isReal = (secret: string) =>
  !isMasked(secret) && !isPlaceholder(secret) && !/^[$%<]\w+>?$/.test(secret);

const secret = (what: string, shape: RegExp, isValid: Form['isValid'] = isReal): Form => ({
  kind: 'credential',
  what,
  shape,
  isValid,
  unannounced: 1,
  unmistakable: true,
  confidence: 0.98,
});

export const SECRETS: Form[] = [
  secret('private keys', /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----/u),
  secret('JSON Web Tokens', /(?<!-)eyJ[\w-]{8,2000}\.[\w-]{8,8000}\.[\w-]{8,2000}/u, (token) =>
    decoded(token.slice(0, token.indexOf('.'))).includes('"alg"'),
  ),
  secret('AWS access keys', /A[KS]IA[A-Z\d]{16}/u),
  secret(
    "a cloud service's keys",
    /AIza[\w-]{35}|gh[pousr]_[A-Za-z\d]{30,255}|github_pat_\w{40,255}|glpat-[\w-]{20,60}|xox[abeprs]-[\w-]{20,200}|[sr]k_(?:live|test)_\w{16,200}|sk-(?:proj|ant)-[\w-]{20,200}|sk-[A-Za-z\d]{32,100}|SG\.[\w-]{22}\.[\w-]{43}|npm_[A-Za-z\d]{36}|(?:Account|SharedAccess)Key=[\w+/]{40,100}={0,2}/u,
  ),
  secret(
    'bearer tokens',
    /[Bb]earer [\w.~+/-]{16,4000}=*/u,
    (text) => isReal(text) && /\d|[a-z][A-Z]/.test(text),
  ),
  secret('Basic logins', /Basic [A-Za-z\d+/]{6,400}={0,2}/u, (text) =>
    /^[ -~]+:[ -~]+$/.test(decoded(text.slice('Basic '.length))),
  ),
  secret(
    'URLs with a login',
    /[a-z][a-z\d+]{1,20}:\/\/[^\s:/@]{0,100}:[^\s/@]{1,200}@[\w.-]{1,200}/u,
    (url) => isReal(url.slice(url.lastIndexOf(':') + 1, url.indexOf('@'))),
  ),
  {
    ...secret(
      'passwords or keys after their names',
      /(?:password|passwd|pwd|passwort|(?:client_)?secret|api[_-]?key|(?:access|auth|refresh)[_-]?token)(?:=["']?|["'] ?: ?["']|: (?=\S{0,40}\d))[^\s"'&;,]{4,200}/iu,
      (text) => isReal(text.replace(/^[^=:]+[=:] ?["']?/, '')),
    ),
    confidence: 0.85,
  },
  {
    kind: 'credential',
    what: 'as long as a PIN',
    shape: /\d{4}/u,
    cue: endingIn('pin'),
    notInText: true,
    confidence: 0.6,
  },
];

export const PASSWORD = endingIn(`
  *password *passwd pass_phrase pwd pw passcode (?:user|db|login|admin)_pass *passwort kennwort mot_de_passe mdp
  contrasena senha wachtwoord has[lł]o l[oö]senord пароль 密码 パスワード 비밀번호
  password_(?:plain*|clear*|confirm*|new|old|raw)`);
const KEY = endingIn(`
  *secret secret_(?:access_)?key api_key api_token private_key signing_key access_key authorization credential cookie
  (?:access|refresh|auth|session|bearer|id|oauth|security|reset|login)_token`);
const ANY_TOKEN = /^(?:x )?(?:token|auth)$/;
/** A setting, a time, or a payment provider's stand-in for a card. */
export const NO_SECRET =
  /^(?:enabled|disabled|ok|set|failed|1[5-9]\d{8}(?:\d{3})?|[A-Z]+(?:_[A-Z]+)+|(?:tok|pm|card)_\w+)$/;
const NOT_A_LOGIN = anyOf('payment card page paging pagination cursor device push');

/** Mixed as no word or name of a setting is. */
const isRandom = (value: string) =>
  !/^\S*\s\S*\s|^arn:|^\/|:\/\//.test(value) && /\d/.test(value) && /[a-z]/i.test(value);

/** A password has no form, so only its name tells. */
export function judgeNamedSecret(column: Column): Hit | null {
  const { name, parent, values } = column;
  const isPassword =
    (PASSWORD.test(name) || name === 'pass') && !/^(?:has|is|needs?|requires?|show|use) /.test(name);
  const isKey = KEY.test(name);
  if (!isPassword && !isKey && (!ANY_TOKEN.test(name) || NOT_A_LOGIN.test(parent))) return null;
  const fits = (value: string) => {
    if (isPassword) return value.length >= 4 && !isHash(value);
    return isRandom(value) && (isKey ? value.length >= 8 : value.length >= 16 && !isUuid(value));
  };
  const { length } = values.filter((value) => !isMasked(value) && !NO_SECRET.test(value) && fits(value));
  if (length === 0 || length * 2 < values.length) return null;
  return {
    kind: 'credential',
    confidence: growing(isPassword || isKey ? 0.9 : 0.6, length),
    reason: `its name says ${isPassword ? 'password' : 'secret'}, and ${outOf(length, column)} are ${isPassword ? 'neither hashed nor masked' : 'random text'}`,
  };
}
