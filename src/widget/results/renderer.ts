/** How tools' results are shown, by tool name. */
export type Renderers = Readonly<Record<string, unknown>>;
