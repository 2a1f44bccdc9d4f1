import { recall, remember } from './tab-storage.js';

/** What the visitor has entered in a message's editor or on a card, and has not sent yet. */
export interface Form {
  text?: string;
  /** The positions of a message's files, or the ids of a plan's steps, that are to be left out. */
  removed?: readonly string[];
}

const mostForms = 10;

/** Keeps unsent forms across a page load in this tab, each under the id of its run or card. */
export class OpenForms {
  readonly #scope: () => string;

  constructor(scope: () => string) {
    this.#scope = scope;
  }

  get(id: string): Form | undefined {
    return new Map(this.#read()).get(id);
  }

  /** With no form, forgets it. */
  set(id: string, form?: Form) {
    const others = this.#read().filter(([other]) => other !== id);
    const forms = form ? [...others, [id, form]].slice(-mostForms) : others;
    remember(`forms:${this.#scope()}`, forms.length ? JSON.stringify(forms) : '');
  }

  #read(): [string, Form][] {
    try {
      return [...new Map<string, Form>(JSON.parse(recall(`forms:${this.#scope()}`) ?? '[]'))];
    } catch {
      return [];
    }
  }
}
