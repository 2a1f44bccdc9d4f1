import type { Agent, SessionInfo } from '../../sdk/index.js';

/** Keeps up with the user's conversations that wait for someone, in this tab or another. */
export class OtherSessions {
  onChange?: () => void;
  #waiting: SessionInfo[] = [];
  #latest?: object;

  /** One that is not on show. A wait for the visitor comes first. */
  besides(id?: string): SessionInfo | undefined {
    const others = id ? this.#waiting.filter((info) => info.id !== id) : [];
    return others.find(({ activity }) => activity === 'visitor') ?? others[0];
  }

  /** Returns a function that stops. */
  follow(agent: Agent): () => void {
    return agent.on('sessions-change', () => this.load(agent));
  }

  async load(agent: Agent) {
    const request = {};
    this.#latest = request;
    // What is wrong with the connection or with storage shows in the conversation itself.
    const sessions = agent.scope ? await agent.sessions().catch(() => []) : [];
    if (this.#latest !== request) return;
    this.#waiting = sessions.filter(({ activity }) => activity === 'visitor' || activity === 'approver');
    this.onChange?.();
  }

  clear() {
    this.#latest = undefined;
    this.#waiting = [];
  }
}
