import type { Agent, RunState, SavedTask } from '../../sdk/index.js';
import { Lazy } from '../lazy.js';

/** The views of saved tasks. This file itself loads with the conversation. */
export const taskViews = new Lazy(() => import('./task-views.js'));

/** Whether a run ended in one of the ways that only a task does, which `taskViews` has the words for. */
export const hasTaskEnding = ({ task, reason = '' }: RunState): boolean =>
  !!task && /^(declined|task_)/.test(reason);

/** The tasks that the visitor can run: their own, and the site's. */
export class TaskShelf {
  saved: readonly SavedTask[] = [];
  starters: readonly SavedTask[] = [];
  onChange?: () => void;
  /** Shows a task's form, or with none the list. */
  open?: (task?: SavedTask) => void;
  #latest?: object;
  /** The agent to ask, while `saved` may be out of date. */
  #expiredIn?: Agent;

  async load(agent: Agent) {
    const request = {};
    this.#latest = request;
    this.#expiredIn = undefined;
    const saved = await agent.tasks();
    if (this.#latest !== request) return;
    this.saved = saved;
    this.onChange?.();
  }

  expire(agent: Agent) {
    this.#expiredIn = agent;
    this.onChange?.();
  }

  /** Each task costs a request, so an expired list is read only while it is on show, or to learn of a first task. */
  refresh(isOnShow: boolean) {
    if (this.#expiredIn && (isOnShow || !this.saved.length)) this.load(this.#expiredIn).catch(() => {});
  }

  clear() {
    this.#latest = this.#expiredIn = undefined;
    this.saved = [];
  }
}
