import { isNames } from '../../sdk/base/expectations.js';
import type { Tool } from '../../sdk/index.js';
import type { OptionRules } from '../shared/option-rules.js';
import { checkOptions } from '../shared/set-up.js';
import { act, describeAction, reconcileAction } from './acting/act.js';
import { addressFor, isListed, resolvePage } from './acting/addresses.js';
import { type Action, actionOf } from './acting/intent.js';
import { askToLeave, unsavedForms, watchEdits } from './acting/unsaved.js';
import { settle } from './controls/index.js';
import { shownAddress, watchPasswords } from './reading/privacy.js';
import { reportPage } from './reading/report.js';
import { takeSnapshot } from './reading/snapshot.js';
import { words } from './words.js';

export interface PageToolsOptions {
  /** The paths that `open_page` opens without asking, such as `/orders/*`. `*` is one segment. Default: none. */
  paths?: readonly string[];
  /** The most that one reading of the page gives the model. Default: 12,000. */
  maxCharacters?: number;
}

/** What a script gets when it asks for the whole page. */
const mostCharacters = 1_000_000;

const optionRules: OptionRules<PageToolsOptions> = {
  paths: [
    (value) => isNames(value) && value.every((path) => /^[/#]/.test(path) && !path.includes('**')),
    'a list of paths that start with / or #, in which * stands for one segment',
  ],
  maxCharacters: [
    (value) => Number.isInteger(value) && Number(value) >= 2000 && Number(value) <= mostCharacters,
    `a whole number from 2000 to ${mostCharacters}`,
  ],
};

const text = { type: 'string' };
const texts = { type: 'array', items: text };
const object = (properties: object, ...required: string[]) => ({ type: 'object', properties, required });

const rowSchema = object(
  {
    cells: { ...texts, description: 'Texts, in the order of columns.' },
    selected: { type: 'boolean' },
    controls: { type: 'object', additionalProperties: text, description: 'Each ref, by name.' },
  },
  'cells',
);
const tableSchema = object(
  { name: text, columns: texts, rowCount: { type: 'integer' }, rows: { type: 'array', items: rowSchema } },
  ...['name', 'columns', 'rowCount', 'rows'],
);
const pageSchema = object(
  {
    url: text,
    title: text,
    outline: {
      ...texts,
      description: 'Lines such as: [e1a2b3c] button "Save". A whole line works as a ref.',
    },
    tables: { type: 'array', items: tableSchema },
    note: text,
    next: { type: 'integer' },
  },
  ...['url', 'title', 'outline', 'tables'],
);

function createTools({ paths = [], maxCharacters = 12_000 }: PageToolsOptions): Tool[] {
  const onPage = { effect: 'write', actsOnPage: true, repeatable: true } as const;
  const write = {
    ...onPage,
    timeoutMs: 120_000,

    describe: (args, context) => describeAction(actionOf(args), context),
    execute: (args, context) => act(actionOf(args), context, maxCharacters / 2),
    reconcile: (args, context) => reconcileAction(actionOf(args), context, maxCharacters / 2),
  } satisfies Partial<Tool<Action | { ref: string }>>;

  // Titles are getters, because the page's language may be set after the tools are made.
  return [
    {
      name: 'read_page',
      get title() {
        return words().titles[0];
      },
      description:
        'Read the page that the user sees: its text, tables, fields, buttons and links. Call it first, to get the refs (such as e1a2b3c) for fill_form and press.',
      effect: 'read',
      inputSchema: object({
        find: { ...text, description: 'Give only the lines and rows that have this text.' },
        from: { type: 'integer', minimum: 0, description: 'Read on, from the "next" of a cut result.' },
        all: { type: 'boolean', description: 'In a script: give every row, uncut.' },
      }),
      outputSchema: pageSchema,
      async execute({ all, ...part }, { signal }) {
        await settle(signal);
        return reportPage(takeSnapshot(), all ? mostCharacters : maxCharacters, part);
      },
    },
    {
      ...write,
      name: 'fill_form',
      get title() {
        return words().titles[1];
      },
      description:
        'Set fields on the page, and optionally press a button afterwards. A value is text, an option’s label, true or false for a checkbox, or a list of labels, which replaces the whole choice. Returns as press does.',
      inputSchema: object(
        {
          fields: {
            type: 'array',
            minItems: 1,
            maxItems: 100,
            items: object(
              { ref: text, value: { anyOf: [text, { type: 'number' }, { type: 'boolean' }, texts] } },
              'ref',
              'value',
            ),
          },
          press: { ...text, description: 'The ref of a button to press afterwards, such as Save.' },
        },
        'fields',
      ),
    },
    {
      ...write,
      name: 'press',
      get title() {
        return words().titles[2];
      },
      description:
        'Press a button, link, tab, menu item or row on the page. Returns {done, page}: check there whether it worked. page is like read_page’s result, but of a long page has only what is new.',
      inputSchema: object({ ref: text }, 'ref'),
    },
    {
      ...onPage,
      name: 'open_page',
      get title() {
        return words().titles[3];
      },
      description: `Open a page of this site by its path. Then call read_page.${paths.length ? ` Paths include: ${paths.join(', ')}` : ''}`,
      effect: 'idempotent',
      inputSchema: object({ url: { ...text, maxLength: 2000, description: 'Such as /orders.' } }, 'url'),
      needsApproval: ({ url }) => !isListed(resolvePage(url), paths),
      describe({ url }) {
        const { open, opened, quote } = words();
        // The whole address is shown: it is the model's own text, and the visitor must see what it carries.
        const address = quote(addressFor(resolvePage(url)));
        return { summary: open(address), done: opened(address) };
      },
      execute({ url }, context) {
        const page = resolvePage(url);
        return (
          askToLeave(unsavedForms(), context) ??
          context.navigate(addressFor(page), { opened: shownAddress(page) })
        );
      },
    },
  ];
}

const made = new Map<string, Tool[]>();
let isWatching = false;

/**
 * Tools with which the agent reads the page, fills its forms, presses its controls and opens the site's pages.
 * The same options give the same tools, so it may be called on every render.
 */
export function pageTools(options: PageToolsOptions = {}): Tool[] {
  checkOptions(options, optionRules);
  if (!isWatching && globalThis.document) {
    isWatching = true;
    watchPasswords();
    watchEdits();
  }
  const key = JSON.stringify([options.paths, options.maxCharacters]);
  const tools = made.get(key) ?? createTools({ ...options, paths: options.paths?.slice() });
  made.set(key, tools);
  if (made.size > 20) made.delete(made.keys().next().value as string);
  return [...tools];
}
