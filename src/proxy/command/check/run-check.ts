import { createPublicKey, type JsonWebKey } from 'node:crypto';
import type { Auth } from '../../auth/caller.js';
import { createIdentify } from '../../auth/identify.js';
import { fetchKeySet } from '../../auth/jwt.js';
import type { ProxyOptions } from '../../options.js';
import { describeError, type ProxyError } from '../../proxy-error.js';
import { oneLine } from '../../warnings.js';
import { connectRedis } from '../connect-redis.js';
import { sendThroughNodeHttp } from '../lean-fetch.js';
import { openSessions, storeName } from '../open-sessions.js';
import type { Settings } from '../settings.js';
import { CommandError } from '../values.js';
import { checkChat, checkEmbeddings } from './check-model.js';
import { type Finding, failed, note, ok, Trial, targetsOf } from './trial.js';

/** Tries every setting that depends on another server, all at once, and prints what it finds. Gives whether all work. */
export async function runCheck(settings: Settings): Promise<boolean> {
  const { proxy, redis, sampleToken, inFlags } = settings;
  sendThroughNodeHttp(proxy);
  const checks = targetsOf(proxy).map((target): [string, Promise<Finding[]>] => [
    target.title,
    (target.isChat ? checkChat : checkEmbeddings)(new Trial(proxy, target)),
  ]);
  checks.push(['Sign-in', checkSignIn(proxy.auth, sampleToken)]);
  if (redis) checks.push(['Redis', checkRedis(redis)]);
  if (settings.sessions) checks.push(['Sessions', checkSessions(settings)]);

  const unforeseen = (error: unknown) => [
    failed(error instanceof CommandError ? error.message : describeError(error)),
  ];
  let failures = 0;
  for (const [title, pending] of checks.map(([name, work]) => [name, work.catch(unforeseen)] as const)) {
    console.log(title);
    for (const { outcome, text } of await pending) {
      console.log(`  ${outcome.padEnd(4)}  ${inFlags(oneLine(text))}`);
      if (outcome === 'FAIL') failures++;
    }
  }
  console.log(`\nOnly pages on ${proxy.allowedOrigins.join(', ')} may call the proxy.`);
  console.log(failures ? `${failures} ${failures > 1 ? 'checks' : 'check'} failed.` : 'No check failed.');
  return !failures;
}

async function checkRedis(settings: NonNullable<Settings['redis']>): Promise<Finding[]> {
  const redis = await connectRedis(settings, () => {});
  const cause = await redis.fault();
  await redis.close();
  return [cause ? failed(`\`redis.url\`: ${cause}`) : ok('It wrote a counter.')];
}

async function checkSessions(settings: Settings): Promise<Finding[]> {
  await (await openSessions(settings, () => {})).close();
  return [ok(`${storeName(settings.sessions?.database)} is open, and its tables are up to date.`)];
}

/** Fetches each identity provider's keys, and puts one request to `auth`: with the sample token, or with none. */
async function checkSignIn(auth: ProxyOptions['auth'], sampleToken?: string): Promise<Finding[]> {
  const ways: Auth[] = [auth].flat();
  if (ways.every((way) => way === 'anonymous'))
    return [note('There is none: anyone who reaches the proxy may spend your model budget.')];
  const urls = ways.flatMap((way) => Object(way).jwt?.jwksUrl ?? []);
  const [keys, request] = await Promise.all([
    Promise.all(urls.map(checkKeys)),
    tryRequest(auth, sampleToken),
  ]);
  return keys.some(({ text }) => text === request.text) ? keys : [...keys, request];
}

async function checkKeys(url: string): Promise<Finding> {
  try {
    const { length } = (await fetchKeySet(url)).keys.filter((key) => canVerify(key as JsonWebKey));
    return length
      ? ok(`\`auth.jwt.jwksUrl\` has ${length} usable ${length > 1 ? 'keys' : 'key'}.`)
      : failed('`auth.jwt.jwksUrl` has no public key for signatures. An RSA key needs 2,048 bits.');
  } catch (error) {
    return failed(String(Object(error).cause));
  }
}

function canVerify(key: JsonWebKey): boolean {
  try {
    const { modulusLength = Infinity } = createPublicKey({ key, format: 'jwk' }).asymmetricKeyDetails ?? {};
    return (key.use ?? 'sig') === 'sig' && !key.d && modulusLength >= 2048;
  } catch {
    return false;
  }
}

async function tryRequest(auth: ProxyOptions['auth'], sampleToken?: string): Promise<Finding> {
  const token = sampleToken?.trim().replace(/^Bearer +/i, '');
  if (token && !/^[!-~]+$/.test(token))
    return failed('AGENT_CHAT_CHECK_TOKEN must be one token, with no spaces or line breaks.');
  const headers = token ? { authorization: `Bearer ${token}` } : undefined;
  const request = new Request('http://localhost/identity', { method: 'POST', headers });
  const hint = 'To try a real token, put it in AGENT_CHAT_CHECK_TOKEN.';
  try {
    const { user, tenant } = await createIdentify(auth, false, () => {})(request);
    const who = `${user ? `the user "${user}"` : 'a caller with no user'}${tenant ? ` of "${tenant}"` : ''}`;
    return token ? ok(`The sample token admits ${who}.`) : note(`With no token, it admits ${who}. ${hint}`);
  } catch (error) {
    const { status, cause = 'The `auth` function did not know it.' } = error as ProxyError;
    if (status !== 401) return failed(cause);
    return token
      ? failed(`The sample token is refused. ${cause}`)
      : ok(`A request with no token is refused. ${hint}`);
  }
}
