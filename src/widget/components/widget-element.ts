import { LitElement } from 'lit';
import { english, type Strings } from '../locales/english.js';

/** What the inner elements share: the one place where they get their words. */
export class WidgetElement extends LitElement {
  protected readonly strings: Strings = english;
}
