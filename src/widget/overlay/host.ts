import type { LitElement } from 'lit';

/** `<agent-chat>`, as its placement sees it. */
export type Host = LitElement & { mode: string; open: boolean };

/** What the launcher says about the conversation behind it. */
export interface LauncherStatus {
  isBusy?: boolean;
  line?: unknown;
  hasBadge?: boolean;
}

/** Whether the panel is over the page, and so has a launcher and can be closed. */
export const overlays = ({ mode }: Host) => mode === 'floating' || mode === 'docked';

export const showsPanel = (host: Host) => host.open || !overlays(host);
