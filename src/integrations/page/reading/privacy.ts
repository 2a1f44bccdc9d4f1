// What is kept from the model, the cards and the journal although the visitor can see it.

const hidden = '(hidden)';

const secretAutocomplete = /\b((current|new)-password|one-time-code|cc-(number|csc|exp))/i;
const secretWords = new RegExp(
  [
    'pass ?(word|wd|phrase|code)|one ?time ?(code|pin|key)|card ?(num|no\\b|code|verif)|\\bcc ?(num|no\\b|exp)',
    '\\b(pwd?|pin(?! (to|this|on)\\b)|[th]?otp|mfa|2 ?fa|cv[cvn]|csc|secret|(api|private|secret) key|(api|access|auth) token)\\b',
    '^(pass|cc|token|(credit|debit|payment) card)$|two factor|authenticator',
    '(security|verification|verify|auth|authentication|recovery|backup|sms|login|sign in|digit) code',
    'contraseña|senha|mot de passe|passwort|kennwort|密码|密碼|パスワード|暗証番号|비밀번호|كلمة (ال)?(مرور|سر)',
    'n[úu]mero d[eo] (la )?(tarjeta|cartão|carte)|kartennummer|卡号|カード番号|카드 ?번호|رقم البطاقة',
    'c[óo]d(igo|e) de (seguridad|segurança|sécurité|v[ée]rifica)|cryptogramme|(sicherheits|bestätigungs|einmal)code|prüf(nummer|ziffer)',
    '验证码|安全码|(認証|確認|セキュリティ)コード|인증 ?(번호|코드)|보안 ?코드|رمز (التحقق|الأمان)',
  ].join('|'),
);

/** Whether a label or an attribute, such as `newPassword` or `card_cvc2`, names a secret. */
export const namesSecret = (name: string): boolean =>
  secretWords.test(
    name
      .replace(/([a-z])([A-Z\d])/g, '$1 $2')
      .replace(/[\s_\-.:*[\]]+|(?<=[A-Z])(?=\d)/g, ' ')
      .trim()
      .toLowerCase(),
  );

const passwords = new WeakSet<Element>();
/** "Show password" may replace the input with another of the same id or name, in the same document or shadow root. */
const passwordNames = new WeakMap<Node, Set<string>>();
const namesOf = (element: Element): string[] =>
  ['id', 'name'].flatMap((name) =>
    element.getAttribute(name) ? `${location.pathname} ${name} ${element.getAttribute(name)}` : [],
  );

function rememberPassword(element: Element): void {
  passwords.add(element);
  const root = element.getRootNode();
  passwordNames.set(root, new Set([...(passwordNames.get(root) ?? []), ...namesOf(element)]));
}

/** Notes each password field that is typed in or changes its type, since it is then like any other text box. */
export function watchPasswords(): void {
  new MutationObserver((records) => {
    for (const { target, oldValue } of records)
      if (oldValue?.toLowerCase() === 'password') rememberPassword(target as Element);
  }).observe(document, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
  const note = (event: Event): void => {
    const [target] = event.composedPath();
    if (target instanceof HTMLInputElement && target.type === 'password') rememberPassword(target);
  };
  for (const type of ['focusin', 'input']) addEventListener(type, note, true);
}

/** A code is often typed into a row of boxes, one character in each. */
function isBoxOfCode(element: Element): boolean {
  const around = element.parentElement?.parentElement?.parentElement ?? element.parentElement;
  const box = 'input:is([maxlength="1"], [size="1"])';
  return element.matches(box) && Number(around?.querySelectorAll(box).length) >= 4;
}

/** Whether a field holds a password, a card's number or code, or a one-time code. `labels` are what the visitor reads. */
export function isSecretField(element: Element, labels: string[], value: unknown): boolean {
  if (element.matches('input[type=password i]')) rememberPassword(element);
  if (
    passwords.has(element) ||
    namesOf(element).some((name) => passwordNames.get(element.getRootNode())?.has(name))
  )
    return true;
  if (typeof value === 'boolean') return false;
  const { host } = element.getRootNode() as Partial<ShadowRoot>;
  // Libraries give a list `new-password` only to keep the browser's suggestions away.
  const isChooser = element.matches('[role=combobox]');
  const attributes = (...names: string[]): string[] =>
    names.flatMap((name) => [element, host].flatMap((source) => source?.getAttribute(name) ?? []));
  return (
    attributes('type').includes('password') ||
    attributes('autocomplete').some(
      (text) => secretAutocomplete.test(text) && !(isChooser && text === 'new-password'),
    ) ||
    [...labels, ...attributes('name', 'id', 'placeholder', 'aria-label')].some(namesSecret) ||
    /disc|circle|square/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security')) ||
    isBoxOfCode(element) ||
    hasCardNumber(String(value)) ||
    element.querySelector('[data-agent-private]:not(option, optgroup)') !== null
  );
}

function isCardNumber(digits: string): boolean {
  if (!/^(4\d{12}|3\d{13,14}|[2-6]\d{15}|[346]\d{18})$/.test(digits)) return false;
  const luhn = [...digits].reverse().map((digit, at) => Number(at % 2 ? '0246813579'[Number(digit)] : digit));
  return luhn.reduce((sum, digit) => sum + digit) % 10 === 0;
}

/** Finds a number among its neighbours too, as in `4242 4242 4242 4242 12 29`. */
function hideCardNumbers(text: string): string {
  return text.replace(/\d(?:[ .\-\u00a0]?\d){12,}/g, (run) => {
    const groups = run.split(/\D/);
    const holdsOne = groups.some((_, from) => {
      let digits = '';
      for (let to = from; to < groups.length && digits.length < 19; to++) {
        digits += groups[to];
        if (isCardNumber(digits)) return true;
        if (Number(groups[to]?.length) < 4) break;
      }
      return false;
    });
    return holdsOne ? hidden : run;
  });
}

export const hasCardNumber = (text: string): boolean => hideCardNumbers(text) !== text;

const tokenName =
  /token|secret|pass|pwd|sig|session|auth|credential|jwt|otp|nonce|ticket|key$|^(code|state|sid)$/i;
const tokenPath = /^(reset|verif|confirm|invit|magic|token|activat|unsubscribe|recover|password)/i;

/** Long and random. A UUID or a database's hexadecimal id is not taken for one, since records are opened by them. */
const looksLikeToken = (text: string): boolean =>
  /^eyJ[\w-]+\./.test(text) ||
  (/^[\w+=%.~-]{20,}$/.test(text) &&
    [/\d/, /[a-z]/, /[A-Z]/].every((kind) => kind.test(text)) &&
    !/(-.*){3}/.test(text)) ||
  /^[\da-z]{32,}$/i.test(text);

function hideTokens(address: string): string {
  let isAfterTokenPath = false;
  return address
    .replace(/\/\/[^/?#]*@/, '//')
    .replace(/([?&#;])([^=?&#;/]*)=([^&#;]*)/g, (pair, start, name, value) =>
      tokenName.test(name) ||
      namesSecret(name) ||
      looksLikeToken(value) ||
      /(token|code|key)(=|%3D)/i.test(value)
        ? `${start}${name}=${hidden}`
        : pair,
    )
    .replace(/(?<=[/#?])[^/?#&=]+(?=[/?#]|$)/g, (segment) => {
      const isToken = looksLikeToken(segment) || (isAfterTokenPath && /^(?=.*\d).{6,}/.test(segment));
      isAfterTokenPath ||= tokenPath.test(segment);
      return isToken ? hidden : segment;
    });
}

/** An address as the model and the cards show it: from its path if it is of this site, and with no token. */
export function shownAddress({ origin, href }: URL): string {
  const address = origin === location.origin && href.startsWith(origin) ? href.slice(origin.length) : href;
  return hideCardNumbers(hideTokens(address));
}

/** Gives the function that takes secrets out of the page's text. `values` are those of its secret fields, which a message may repeat. */
export function secretHider(values: string[]): (text: string) => string {
  const patterns = values
    .filter((value) => value.length >= 3)
    .sort((a, b) => b.length - a.length)
    .map((value) => value.replace(/[^\p{L}\p{N}]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`));
  const typed = patterns.length && new RegExp(`(?<![a-z\\d])(${patterns.join('|')})(?![a-z\\d])`, 'gu');
  return (text) =>
    hideCardNumbers(typed ? text.replace(typed, hidden) : text)
      .replace(/https?:\/\/\S+/g, hideTokens)
      .replace(/(?<![\w-])\d{3}[ -]?\d{0,5}(?<=\d)(?![\w-])/g, (digits, at, whole) => {
        const lead = /([\p{L}\d -]{2,30}?)( is)?[:：]? ?$/u.exec(whole.slice(Math.max(0, at - 30), at));
        return lead && namesSecret(lead[1]?.split(' ').slice(-3).join(' ') ?? '') ? hidden : digits;
      });
}
