import { html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import { isSameJson, type Json } from '../../../sdk/base/json.js';
import type { Change } from '../../../sdk/index.js';
import { directionOf, isolate } from '../../controls/direction.js';
import { icon } from '../../controls/icon.js';
import { readFigures } from '../../controls/read-figures.js';
import { showHidden } from '../../controls/show-hidden.js';
import { labelOf } from '../../controls/value.js';
import type { Card } from '../card.js';
import { type Item, shownArguments } from '../card-titles.js';
import { renderCautions } from '../cautions.js';
import { argumentOf, type Edits } from './edits.js';
import { type Field, wordsOf } from './fields.js';
import { ownerNode } from './owner-node.js';

/** One labelled value of an item: a change, an argument, or a change together with the argument of the same name or title. */
export interface Entry {
  label: string;
  change?: Change;
  name?: string;
}

/** An item's changes, and then every argument, including an editable one that the call leaves out. */
export function entriesOf(item: Item): Entry[] {
  const { changes = [], editable } = item;
  const entries: Entry[] = changes.map((change) => ({ label: showHidden(change.field), change }));
  const changed = new Map(entries.map((entry) => [entry.label.toLowerCase(), entry]));
  for (const name of Object.keys({ ...Object(shownArguments(item)), ...editable })) {
    const title = editable?.[name]?.title;
    const label = typeof title === 'string' && title ? showHidden(title) : labelOf(name);
    const same = changed.get(label.toLowerCase()) ?? changed.get(labelOf(name).toLowerCase());
    if (same && same.name === undefined) same.name = name;
    else entries.push({ label, name });
  }
  return entries;
}

/** Whether an entry is only an argument of a call whose `changes` already say what it does. */
export const isDetail = ({ changes, editable }: Item, { change, name = '' }: Entry) =>
  Boolean(changes?.length) && !change && !Object.hasOwn(editable ?? {}, name);

/** Draws one item's values and fields, and what is said of its corrections. */
export class ItemView {
  readonly current: ReturnType<Edits['current']>;
  readonly entries: Entry[];
  /** The site owner's own view of the call, if its tool has one. */
  readonly node?: Node;
  readonly #id: string;

  constructor(
    private readonly card: Card,
    private readonly edits: Edits,
    readonly item: Item,
    position: number,
    showsDetails = false,
  ) {
    this.current = edits.current(item);
    this.node = ownerNode(card, this.current);
    const isField = ({ name }: Entry) => name !== undefined && edits.fieldOf(item, name);
    this.entries = entriesOf(this.current).filter((entry) => !this.node || showsDetails || isField(entry));
    this.#id = `item-${position}`;
  }

  renderNode() {
    return this.node ? html`<div class="summary" data-owners>${this.node}</div>` : nothing;
  }

  renderEntry({ label, change, name }: Entry) {
    const { item, card } = this;
    const words = wordsOf(card);
    const value = name === undefined ? undefined : argumentOf(this.current, name);
    const field = name === undefined ? undefined : this.edits.fieldOf(item, name);
    // An argument that is the new value is shown once. Until a correction has been described, the proposal decides.
    const isDescribed = this.current.isDescribed && !this.edits.isStale && !this.edits.isInvalid(item);
    const basis = isDescribed ? this.current : item;
    const next = basis.changes?.find((other) => other.field === change?.field)?.to;
    const given = name === undefined ? undefined : argumentOf(basis, name);
    // After "$10.00 →", a field that holds 12 needs no "$12.00" beside it.
    const isSameAmount =
      field &&
      change?.from !== undefined &&
      typeof given === 'number' &&
      readFigures([next], card.setup.locale)[0] === given;
    const isNewValue = isSameAmount || (next !== undefined && given !== undefined && isSameJson(next, given));
    const to = isNewValue
      ? nothing
      : html`<b>${change?.to === undefined ? html`<i>${words.removedValue}</i>` : this.#renderValue(change.to)}</b>`;
    const from =
      change?.from === undefined
        ? nothing
        : html`<span class="from"><span class="unseen">${words.before} </span>${this.#renderValue(change.from)}</span>
          <span class="arrow">${icon('up')}<span class="unseen">${words.after} </span></span>`;
    const argument =
      field && name !== undefined
        ? this.#renderField(label, name, field)
        : value === undefined
          ? nothing
          : html`<span class=${isNewValue ? 'to' : 'argument'}>${this.#renderValue(value)}</span>`;
    return html`<div class="value">${change ? [from, to] : nothing}${argument}</div>`;
  }

  /** The item's own cautions, and the mark of a correction with the button that takes it back. */
  renderNotes() {
    const { card, edits, item } = this;
    const cautions = renderCautions(this.current.cautions ?? [], card.strings);
    if (!edits.isCorrected(item)) return cautions;
    const words = wordsOf(card);
    const reset = ({ currentTarget }: Event) => {
      const within = (currentTarget as Element).closest('tr, .single');
      within?.querySelector<HTMLElement>('.field.corrected:enabled, [type=checkbox]:not(:checked)')?.focus();
      edits.reset(item);
    };
    return html`<div class="correction">
      ${cautions}
      <p class="mark">${icon('pencil')}${words.corrected}
        <button aria-label=${words.resetRow(showHidden(item.summary))} @click=${reset}>${words.reset}</button>
      </p>
    </div>`;
  }

  /** Why the SDK refuses a field's value. A refusal that names no corrected argument is shown at each of them. */
  #wordRefusal(name: string) {
    const { edits, item } = this;
    const refusal = edits.refusalOf(item);
    if (!refusal || !edits.correctionOf(item, name)) return undefined;
    const { argument = name, reason } = refusal.fields ?? {};
    if (argument !== name && edits.correctionOf(item, argument)) return undefined;
    const { unfit, unavailable, refused } = wordsOf(this.card).problems;
    const cause = reason && isolate(showHidden(reason));
    // A rule's reason is the owner's own sentence. A schema's may be a validator's, in English.
    if (refusal.code === 'invalid_arguments') return html`${unfit} ${cause}`;
    return cause || (refusal.code.startsWith('tool_') ? unavailable : refused);
  }

  #renderValue(value: Json) {
    return typeof value === 'number' || (typeof value === 'string' && value)
      ? isolate(showHidden(`${value}`))
      : html`<agent-chat-value whole .value=${value}></agent-chat-value>`;
  }

  #renderField(label: string, name: string, field: Field) {
    const { card, edits, item } = this;
    const words = wordsOf(card);
    const { kind } = field;
    const text = edits.textOf(item, name, field);
    const problem = edits.problemOf(item, name, field) ?? this.#wordRefusal(name);
    const isCorrected = Boolean(edits.correctionOf(item, name));
    const id = `${this.#id}-${encodeURIComponent(name)}-problem`;
    const described = problem ? id : nothing;
    const invalid = problem ? 'true' : nothing;
    const title = edits.pending.items.length > 1 ? words.fieldOf(label, showHidden(item.summary)) : label;
    const look = `field ${kind} ${isCorrected ? 'corrected' : ''}`;
    const disabled = !edits.isTicked(item);
    const hint = field.isNullable ? card.strings.none : nothing;
    const dir = /text|lines/.test(kind) ? directionOf(text) : 'ltr';
    const onInput = ({ target }: Event) => {
      const { value, validity } = target as HTMLInputElement;
      edits.type(item, name, field, value, validity.badInput);
    };
    const onBlur = () => edits.leaveField();
    // A date control reports no input while it goes from empty to half filled in, or back.
    const onKeyUp = (event: Event) =>
      kind === 'date' && !(event.target as HTMLInputElement).value && onInput(event);
    const control = field.options
      ? html`<select
          class=${look} part="field" aria-label=${title} aria-invalid=${invalid} aria-describedby=${described} ?disabled=${disabled}
          @change=${onInput} @blur=${onBlur}
        >${field.options.map((option) => html`<option value=${option.text} .selected=${live(option.text === text)}>${option.label}</option>`)}</select>`
      : /long-text|lines|json/.test(kind)
        ? html`<textarea
            class=${look} part="field" aria-label=${title} aria-invalid=${invalid} aria-describedby=${described} ?disabled=${disabled}
            rows="3" dir=${dir} placeholder=${hint} .value=${live(text)} @input=${onInput} @blur=${onBlur}
          ></textarea>`
        : html`<input
            class=${look} part="field" aria-label=${title} aria-invalid=${invalid} aria-describedby=${described} ?disabled=${disabled}
            type=${kind === 'date' ? 'date' : 'text'} inputmode=${field.keypad ?? nothing} autocomplete="off" dir=${dir} placeholder=${hint}
            .value=${live(text)} @input=${onInput} @keyup=${onKeyUp} @blur=${onBlur}
          />`;
    const spelled = showHidden(text);
    return html`${control}
      ${kind === 'lines' ? html`<p class="muted">${words.onePerLine}</p>` : nothing}
      ${spelled === text || field.options ? nothing : html`<p class="muted">${isolate(spelled)}</p>`}
      ${problem ? html`<p class="problem" id=${id} role="alert">${icon('alert')}<span>${problem}</span></p>` : nothing}`;
  }
}
