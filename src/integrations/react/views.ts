import { Listeners } from '../../sdk/base/waiting.js';
import type { AgentChat, Renderers } from '../../widget/index.js';
import { createOutlet, type Outlet } from './outlet.js';
import type { AgentChatProps, CardProps, ResultProps, ToolViews } from './props.js';

type Kind = keyof ToolViews;
type Source = AgentChatProps['views'];
type Props = CardProps | ResultProps;

/** One result, or one call on a card, that a component shows. */
export interface View {
  readonly tool: string;
  readonly kind: Kind;
  readonly outlet: Outlet;
  props: Props;
}

const kinds = ['result', 'card'] as const;

/** Turns the app's components into the element's renderers, and lists the calls that they are showing. */
export class Views {
  readonly changes = new Listeners<void>();
  /** Counts the changes. */
  version = 0;
  readonly shown = new Set<View>();

  /** What the `views` prop and each `useTool` have given. */
  readonly #sources = new Map<object, Source>();
  /** The `renderers` prop. */
  #plain?: Renderers;
  /** By kind and tool. The element asks again whenever a renderer is a new function. */
  #renderers = new Map<string, (props: Props) => Node>();
  /** What components threw, by kind and call. */
  readonly #errors = new Map<string, unknown>();

  constructor(private readonly element: () => AgentChat) {}

  set(key: object, source: Source) {
    const before = this.#sources.get(key);
    if (before === source) return;
    if (source) this.#sources.set(key, source);
    else this.#sources.delete(key);
    if (`${namesIn(before)}` !== `${namesIn(source)}`) this.#apply();
    if (this.shown.size) this.#changed();
  }

  setRenderers(plain: Renderers | undefined) {
    this.#plain = plain;
    this.#apply();
  }

  /** A later component hides an earlier one, as a later tool does. */
  componentOf({ tool, kind }: View) {
    const source = [...this.#sources.values()].findLast((source) => source?.[tool]?.[kind]);
    return source?.[tool]?.[kind];
  }

  /** Has the element ask again, and then show this call as it would with no component. */
  fail({ tool, kind, props }: View, error: unknown) {
    this.#errors.set(`${kind} ${props.callId}`, error);
    this.#renderers.delete(`${kind} ${tool}`);
    this.#apply();
  }

  #apply() {
    const renderers = new Map(Object.entries(this.#plain ?? {}));
    const earlier = this.#renderers;
    this.#renderers = new Map();
    for (const [kind, tool] of [...this.#sources.values()].flatMap(namesIn)) {
      const key = `${kind} ${tool}`;
      const renderer = earlier.get(key) ?? ((props: Props) => this.#show(kind, tool, props));
      this.#renderers.set(key, renderer);
      const other = renderers.get(tool);
      renderers.set(tool, { ...(typeof other === 'object' ? other : { result: other }), [kind]: renderer });
    }
    this.element().renderers = Object.fromEntries(renderers);
  }

  /** A call that is on show keeps its outlet, so that its component keeps its state through a correction. */
  #show(kind: Kind, tool: string, props: Props): Node {
    const key = `${kind} ${props.callId}`;
    if (this.#errors.has(key)) throw this.#errors.get(key);
    const known = [...this.shown].find((view) => view.kind === kind && view.props.callId === props.callId);
    if (known) {
      known.props = props;
      this.#changed();
      return known.outlet;
    }
    const outlet = createOutlet(this.element(), (isShown) => {
      if (isShown) this.shown.add(view);
      else this.shown.delete(view);
      this.#changed();
    });
    const view: View = { tool, kind, outlet, props };
    return outlet;
  }

  #changed() {
    this.version += 1;
    this.changes.emit();
  }
}

function namesIn(source: Source): [Kind, string][] {
  return Object.entries(source ?? {}).flatMap(([tool, views]) =>
    kinds.filter((kind) => views?.[kind]).map((kind): [Kind, string] => [kind, tool]),
  );
}
