import type { AgentSettings } from 'agent-chat';

/** What the server is doing to get the model ready, such as "Downloading Qwen3-4B (2.5 GB)". */
export interface Progress {
  activity: string;
  /** A whole number. Absent where it cannot be known. */
  percent?: number;
}

/** The reply of `GET /api/demo`. */
export type ModelStatus =
  | { state: 'preparing'; progress: Progress }
  | { state: 'unavailable'; cause: string }
  | {
      state: 'ready';
      source: 'provider' | 'embedded' | 'scripted';
      model: string;
      /** The settings that this model needs, for the page's agent. */
      agent: AgentSettings;
      /** How much the embedded model has read, while it reads a prompt's start ahead of the first question. */
      readPercent?: number | undefined;
    };
