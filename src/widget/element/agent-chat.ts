import { html, nothing, type PropertyDeclaration, type PropertyValues } from 'lit';
import { query } from 'lit/decorators.js';
import type { Agent, CallOptions, CallOutcome, RunResult, SendOptions, Tool } from '../../sdk/index.js';
import { renderLoadFailure } from '../controls/alert-box.js';
import { alertStyles, baseStyles } from '../controls/base.styles.js';
import { icon } from '../controls/shell-icon.js';
import { ignore } from '../ignore.js';
import { overlay, panel } from '../lazy-parts.js';
import { overlays, showsPanel } from '../overlay/host.js';
import { Placement } from '../overlay/placement.js';
import { Startup } from '../session/startup.js';
import { shellStyles } from './agent-chat.styles.js';
import { AgentChatProperties, isStarterList, reportMistakes } from './agent-chat-properties.js';
import { AgentLink } from './agent-link.js';
import { ElementOptions } from './element-options.js';
import { dropSecondClick, hadFocus, isolateInput } from './input-isolation.js';
import { noteSetter } from './page-swap.js';
import { renderProbe } from './readable-colours.js';
import { SetupProvider } from './setup-provider.js';

const panelSlots = ['logo', 'header-actions', 'welcome', 'footer'];

/**
 * A chat panel for an agent that runs in the page.
 *
 * @tag agent-chat
 *
 * @fires agent-run-start - A run has started in this tab.
 * @fires agent-plan-check - A plan or a revision has been checked.
 * @fires agent-plan-update - A plan was made or has changed.
 * @fires agent-tool-start - A tool is about to run.
 * @fires agent-tool-end - A tool has run.
 * @fires agent-batch-end - The writes of a batch have ended, so the page can refresh its data once.
 * @fires agent-run-end - A run has ended. `detail` is the run.
 * @fires agent-feedback - The visitor rated an answer `up` or `down`, added a comment, or took the rating back.
 * @fires agent-report - The visitor reported the conversation.
 * @fires agent-tools-change - A tool was registered or removed, or the agent was replaced.
 * @fires agent-user-change - Someone else has signed in, or the user has signed out.
 * @fires agent-sessions-change - Another tab or device may have changed the conversations.
 * @fires agent-activity - The visitor pressed a key or the pointer in the panel, whose input events the page does not get.
 *
 * @slot launcher-icon - Replaces the launcher's icon.
 * @slot logo - Replaces the mark at the start of the header.
 * @slot header-actions - Your own controls, near the end of the header.
 * @slot welcome - Replaces the greeting of an empty conversation.
 * @slot footer - A note under the composer.
 *
 * @csspart panel - The panel.
 * @csspart launcher - The button that opens a floating or docked panel.
 * @csspart header - The bar at the top of the panel.
 * @csspart heading - The title in the header.
 * @csspart transcript - The scrolling conversation.
 * @csspart welcome - What an empty conversation shows.
 * @csspart starter - A suggested first message, or a task.
 * @csspart composer - The box around the text field and its buttons.
 * @csspart field - Every text field.
 * @csspart send-button - The button that sends a message.
 * @csspart history - The list of earlier conversations.
 * @csspart message - A message from the visitor.
 * @csspart other-agent - The line that stands over a call made by another agent.
 * @csspart answer - An answer from the assistant.
 * @csspart sources - What the tools cited, under an answer.
 * @csspart plan - A plan with its steps.
 * @csspart step - One step or tool call.
 * @csspart script - The code of a plan's script.
 * @csspart progress - The line that says what is happening now.
 * @csspart receipt - What a run changed, did not change, or may have changed.
 * @csspart card - An approval, a question or another wait for a person.
 * @csspart result - A tool's result shown as a table, a chart or your own node.
 * @csspart code-block - A block of code in an answer.
 * @csspart button - An ordinary button.
 * @csspart primary-button - The main button of a card or form.
 *
 * @cssprop --agent-chat-accent - The brand colour: the launcher, main buttons, links and focus rings. Default: `light-dark(#4f46e5, #a0a4ff)`.
 * @cssprop --agent-chat-on-accent - Text on the accent. Default: black or white, whichever reads better.
 * @cssprop --agent-chat-background - The panel's background. Default: `light-dark(#fff, #17181d)`.
 * @cssprop --agent-chat-text - The text colour. Borders and tints are mixed from it and the background. Default: `light-dark(#1a1c23, #ececf1)`.
 * @cssprop --agent-chat-success - The colour of finished steps. Default: `light-dark(#15803d, #56d08b)`.
 * @cssprop --agent-chat-warning - The colour of cautions. Default: `light-dark(#a15807, #f2b857)`.
 * @cssprop --agent-chat-danger - The colour of errors. Default: `light-dark(#c42b2b, #ff8f8a)`.
 * @cssprop --agent-chat-font - The font family. Default: `Inter, system-ui, sans-serif`.
 * @cssprop --agent-chat-font-size - The size of body text, to which other text is scaled. Default: `14.5px`.
 * @cssprop --agent-chat-radius - The panel's corner radius, to which other corners are scaled. Default: `16px`.
 * @cssprop --agent-chat-height - The height of an inline or floating panel. Default: `600px` inline, `700px` floating.
 * @cssprop --agent-chat-width - The width of a floating or docked panel. Default: `420px`.
 * @cssprop --agent-chat-offset - The distance of the launcher and the floating panel from the corner. Default: `20px`.
 * @cssprop --agent-chat-docked-width - To read, not to set: an open docked panel puts its width on `<html>`.
 */
export class AgentChat extends AgentChatProperties {
  static override styles = [baseStyles, alertStyles, shellStyles];

  @query('.panel') private panel!: HTMLElement | null;
  @query('.placeholder') private panelPlaceholder!: HTMLElement | null;
  @query('.launcher') private launcher!: HTMLElement | null;

  readonly #options = new ElementOptions(this);
  readonly #link = new AgentLink(this, this.#options, () => this.#startup.refresh());
  readonly #startup: Startup = new Startup(this, this.#link, this.#options);
  readonly #placement = new Placement(
    this,
    () => this.#options.read().name,
    () => this.#startup.attention?.isBusy,
  );
  readonly #setup = new SetupProvider(this);

  constructor() {
    super();
    isolateInput(this, { overlays: () => overlays(this), onClick: (event) => this.#onClick(event) });
    // A plain field set before the tag was defined would hide the accessor.
    if (Object.hasOwn(this, 'agent')) {
      const { agent } = this;
      Reflect.deleteProperty(this, 'agent');
      this.agent = agent;
    }
  }

  /** The element's agent. Set it to show your own, which the element neither configures nor closes. */
  get agent(): Agent {
    return this.#link.agent;
  }

  set agent(agent: Agent | undefined) {
    const isAgent = !agent || typeof agent.session === 'function';
    this.#link.given = isAgent
      ? agent || undefined
      : ignore('agent is not one that createAgent made', undefined);
    noteSetter(this, 'agent');
    this.requestUpdate();
    this.#startup.refresh();
  }

  /** Adds a tool, and keeps it if the agent is replaced. Returns a function that removes it. Throws if invalid. */
  registerTool(tool: Tool): () => void {
    return this.#link.registerTool(tool);
  }

  /** Sends a message as the visitor, with any attachments. Resolves to the run, however it ends. */
  send(text: string, options?: SendOptions): Promise<RunResult> {
    return this.#startup.call(({ actions }) => actions.send(text, options));
  }

  /** Runs one tool for another agent, in the conversation on show. The panel opens if the visitor is needed. */
  callTool(name: string, args?: object, options?: CallOptions): Promise<CallOutcome> {
    return this.#startup.call(({ actions }) => actions.callTool(name, args, options));
  }

  /** Stops the current run and those queued behind it. */
  stop(): Promise<void> {
    return this.#startup.call(({ actions }) => actions.stop()).catch(() => {});
  }

  /** Puts the keyboard's focus in the panel or, while that is closed, on the launcher. */
  override focus() {
    // The caller may just have set `open`.
    if (this.hasUpdated) this.performUpdate();
    if (!showsPanel(this) && !overlay.code) this.#placement.focusOnArrival();
    else (this.launcher ?? this.panelPlaceholder ?? this.panel)?.focus();
  }

  override connectedCallback() {
    super.connectedCallback();
    // Lit applies properties that were set before the upgrade in its first update. The agent needs them now.
    if (!this.hasUpdated) this.performUpdate();
    this.#startup.refresh();
  }

  override requestUpdate(
    name?: PropertyKey,
    old?: unknown,
    options?: PropertyDeclaration,
    ...rest: [boolean?, unknown?]
  ) {
    // Only a script's own assignments count: not the defaults, nor what Lit applies as it upgrades the element.
    if (typeof name === 'string' && #link in this && (this.hasUpdated || !this.isConnected))
      noteSetter(this, name);
    super.requestUpdate(name, old, options, ...rest);
  }

  protected override willUpdate(changed: PropertyValues<this>) {
    reportMistakes(this, changed);
    this.#setup.update(changed);
    this.#startup.willUpdate();
  }

  protected override update(changed: PropertyValues<this>) {
    const hadPlaceholder = this.panelPlaceholder;
    super.update(changed);
    // The focus falls to the body when the panel takes the placeholder's place.
    const isFocusLost = hadFocus(this) && document.activeElement === document.body;
    if (hadPlaceholder && !this.panelPlaceholder && isFocusLost) this.panel?.focus();
  }

  protected override updated(changed: PropertyValues<this>) {
    if (this.#options.areAmong(changed)) this.#startup.refresh();
  }

  protected override render() {
    const { strings, locale } = this.#setup.value;
    const startup = this.#startup;
    const { conversation, attention } = startup;
    const isOverlay = overlays(this);
    const placed = isOverlay ? this.#placement.overlay : undefined;
    const isOverlayMissing = isOverlay && overlay.failed;
    const heading = this.heading || strings.heading;
    return html`<div
      class="root ${placed ? this.mode : isOverlay ? 'unplaced' : ''}" lang=${locale} dir=${this.#setup.dir ?? nothing} ?data-awaited=${this.#setup.awaitsWords}
      popover=${placed ? 'manual' : nothing}
    >
      <agent-chat-panel
        class="panel" part="panel" role=${isOverlay ? 'dialog' : 'region'} aria-label=${heading}
        aria-modal=${placed?.fillsScreen ? 'true' : nothing} ?hidden=${isOverlayMissing || !showsPanel(this)} @keydown=${placed?.closeOnEscape}
        .startup=${startup} .state=${conversation?.state} .heading=${heading} .placeholder=${this.placeholder || strings.placeholder}
        .starters=${isStarterList(this.starters) ? this.starters : []}
      >${panelSlots.map((name) => this.#forwardSlot(name))}${this.#renderPlaceholder()}${placed?.renderCloseButton(strings)}</agent-chat-panel>
      ${this.open ? nothing : placed?.renderLauncher(strings.openPanel(heading), attention?.launcherStatus(strings))}
      ${isOverlayMissing ? html`<div role="alert">${renderLoadFailure(overlay, strings)}</div>` : nothing}
      ${attention?.renderAnnouncer(strings)}
    </div>${renderProbe()}`;
  }

  /** Fills the panel's frame, and holds the focus, until the panel's code has loaded. */
  #renderPlaceholder() {
    if (!showsPanel(this) || panel.use(this)) return nothing;
    const content = panel.failed ? renderLoadFailure(panel, this.#setup.value.strings) : icon('spinner');
    return html`<div class="placeholder" role="alert" tabindex="-1">${content}</div>`;
  }

  /** An empty slot is kept from the panel, where it would count as content and hide the default. */
  #forwardSlot(name: string) {
    const isFilled = [...this.children].some(({ slot }) => slot === name);
    return html`<slot name=${name} slot=${isFilled ? name : 'unused'} @slotchange=${() => this.requestUpdate()}></slot>`;
  }

  #onClick(event: MouseEvent) {
    dropSecondClick(event);
    if (this.#startup.conversation?.actions.followLink(event)) this.#placement.overlay?.uncoverPage();
  }
}
