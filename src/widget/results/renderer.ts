import type { Change, Json } from '../../sdk/index.js';

/** A line, bar or pie chart. Visitors can also read it as a table. */
export interface ChartView {
  /** A pie with several series, a negative value or over 12 labels is drawn as bars. */
  type: 'line' | 'bar' | 'pie';
  title: string;
  /** The categories, or the points along the axis. At most 1,000. */
  labels: readonly (string | number)[];
  /** At most 12. Each has one value for each label. `null` is a gap. */
  series: readonly { name: string; values: readonly (number | null)[] }[];
  /** How values are written, such as `{ style: 'currency', currency: 'USD' }`. */
  format?: Intl.NumberFormatOptions;
}

/** A table, shown a page of rows at a time. */
export interface TableView {
  type: 'table';
  title?: string;
  columns: readonly string[];
  /** Each has one cell for each column. */
  rows: readonly (readonly (string | number | null)[])[];
}

/** A string is shown as text. With `undefined`, nothing is shown. */
export type ResultView = ChartView | TableView | Node | string | undefined;

/** A call that succeeded, as a renderer gets it. */
export interface RenderedCall<Result = Json, Args = Json> {
  callId: string;
  /** A copy of what the tool returned. */
  result: Result;
  /** A copy of the call's arguments. */
  args: Args;
  /** The panel's language, for `Intl`. */
  locale: string;
}

/** `'table'` shows the result as it is. A function also runs for stored results, so it must have no side effect. */
export type Renderer =
  | 'table'
  // biome-ignore lint/suspicious/noExplicitAny: only the owner knows what their tool takes and returns
  | ((call: RenderedCall<any, any>) => ResultView | Promise<ResultView>);

/** A call that waits for approval, as the renderer of its card gets it. It has the visitor's corrections. */
export interface ProposedCall<Args = Json> {
  callId: string;
  /** A copy of the arguments that would be sent. */
  args: Args;
  /** The tool's `describe`, or else its title and arguments. */
  summary: string;
  /** The values before and after, if the tool's `describe` gives them. */
  changes?: readonly Change[];
  /** The panel's language, for `Intl`. */
  locale: string;
}

/** How one tool's calls are shown, before they run and after. */
interface ToolRenderers {
  result?: Renderer;
  /** Its node takes the place of the values that cannot be corrected. It is asked again after each correction. */
  // biome-ignore lint/suspicious/noExplicitAny: only the owner knows what their tool takes
  card?: (call: ProposedCall<any>) => Node | undefined;
}

/** How tools' results and approval cards are shown, by tool name. A renderer on its own is for the result. */
export type Renderers = Readonly<Record<string, Renderer | ToolRenderers | undefined>>;

export function renderersOf(renderers: Renderers, tool = ''): ToolRenderers {
  const given = Object.hasOwn(renderers, tool) ? renderers[tool] : undefined;
  return given && typeof given === 'object' ? given : { result: given };
}
