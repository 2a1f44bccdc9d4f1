import type { LitElement, PropertyValues, ReactiveController } from 'lit';
import { AgentError, type AgentOptions } from '../../sdk/index.js';
import { type AgentChatProperties, readSwitch } from './agent-chat-properties.js';

/** The properties that are agent options of the same name. */
const optionNames = [
  'endpoint',
  'model',
  'instructions',
  'name',
  'tenant',
  'user',
  'planning',
  'reviewPlans',
  'context',
  'limits',
  'headers',
] as const;

/** The properties that set one limit each. */
const limitNames = [
  ['maxModelCalls', 'modelCalls'],
  ['maxToolCalls', 'toolCalls'],
  ['maxTokens', 'tokens'],
  ['maxPlanSteps', 'planSteps'],
  ['toolTimeoutMs', 'toolTimeoutMs'],
  ['runTimeoutMs', 'runTimeoutMs'],
] as const;

/** `user={isSignedIn && id}` gives false for nobody. */
const isSet = (name: string, value: unknown) =>
  (value ?? '') !== '' && (value !== false || name === 'reviewPlans');

/** The unnamed elements on the page, by their number. */
const holders = new Map<number, Element>();
/** The elements connected in this task, in order. A page swap may add the new one before it removes the old. */
const newcomers = new Set<DefaultName>();

/**
 * Keeps unnamed elements apart: the first on a page is `default`, the next `default-2`. One that is
 * moved keeps its name, and one that takes another's place takes over its name and so its conversation.
 */
class DefaultName implements ReactiveController {
  #number = 1;

  constructor(private readonly host: LitElement) {
    host.addController(this);
  }

  /** The given name, or else this element's default. */
  resolve(given?: string): string {
    if (given) {
      this.#release();
      return given;
    }
    if (this.host.isConnected && holders.get(this.#number) !== this.host) {
      while (holders.get(this.#number)?.isConnected) this.#number += 1;
      holders.set(this.#number, this.host);
    }
    return this.#number === 1 ? 'default' : `default-${this.#number}`;
  }

  hostConnected() {
    if (this.host.hasUpdated) return;
    newcomers.add(this);
    setTimeout(() => newcomers.delete(this));
  }

  hostDisconnected() {
    const number = this.#number;
    this.#release();
    queueMicrotask(() => {
      const heir = [...newcomers].find((other) => other.#number > number && other.host.isConnected);
      if (!heir || holders.get(number)?.isConnected) return;
      newcomers.delete(heir);
      heir.#release();
      heir.#number = number;
      holders.set(number, heir.host);
    });
  }

  #release() {
    if (holders.get(this.#number) === this.host) holders.delete(this.#number);
  }
}

/** Turns an element's properties into its agent's options. */
export class ElementOptions {
  readonly #defaultName: DefaultName;
  #merged?: { sources: unknown[]; limits: AgentOptions['limits'] };

  constructor(private readonly host: AgentChatProperties) {
    this.#defaultName = new DefaultName(host);
  }

  read(): AgentOptions {
    const { host } = this;
    const given = optionNames.filter((name) => isSet(name, host[name])).map((name) => [name, host[name]]);
    const options: AgentOptions = { showsTables: true, ...host.options, ...Object.fromEntries(given) };
    return {
      ...options,
      sync: (readSwitch(host.sync) ?? options.sync) || undefined,
      name: this.#defaultName.resolve(options.name),
      limits: this.#limits(options.limits),
    };
  }

  areAmong(changed: PropertyValues): boolean {
    return ['options', 'sync', ...optionNames, ...limitNames.map(([name]) => name)].some((name) =>
      changed.has(name),
    );
  }

  /** Rewrites the agent's error about a limit to name the attribute that the site owner wrote. */
  explain(error: unknown): unknown {
    if (!(error instanceof AgentError)) return error;
    const refused = this.#singleLimits().find(([, limit]) => error.message.includes(`limits.${limit} `));
    if (!refused) return error;
    const attribute = refused[0].replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    return new AgentError(error.code, error.message.replace(`limits.${refused[1]}`, attribute));
  }

  #singleLimits() {
    return limitNames.filter(([name]) => (this.host[name] ?? undefined) !== undefined);
  }

  /** Returns the same object while its sources are the same, since options are compared by identity. */
  #limits(others: AgentOptions['limits']) {
    const singles = this.#singleLimits().map(([name, limit]) => [limit, this.host[name]]);
    if (!singles.length) return others;
    const sources = [others, ...limitNames.map(([name]) => this.host[name])];
    if (!this.#merged?.sources.every((source, index) => Object.is(source, sources[index]))) {
      this.#merged = { sources, limits: { ...others, ...Object.fromEntries(singles) } };
    }
    return this.#merged.limits;
  }
}
