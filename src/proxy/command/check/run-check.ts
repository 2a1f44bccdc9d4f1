import { describeError } from '../../proxy-error.js';
import { oneLine } from '../../warnings.js';
import { connectRedis } from '../connect-redis.js';
import { sendThroughNodeHttp } from '../lean-fetch.js';
import type { Settings } from '../settings.js';
import { CommandError } from '../values.js';
import { checkChat, checkEmbeddings } from './check-model.js';
import { checkSignIn } from './check-sign-in.js';
import { type Finding, failed, ok, Trial, targetsOf } from './trial.js';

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
