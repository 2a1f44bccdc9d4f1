// The model reads every schema on every turn, so these say no more than it needs.
import { regions } from '../data/catalog.js';
import { periods } from '../filters.js';

export const text = { type: 'string' } as const;
export const number = { type: 'number' } as const;
export const numberOrNull = { type: ['number', 'null'] } as const;
export const day = { type: 'string', format: 'date' } as const;

export const oneOf = <const Values extends readonly string[]>(values: Values) =>
  ({ type: 'string', enum: values }) as const;

/** A small model fills in optional arguments, so each filter has a value that narrows nothing. */
export const allOr = <const Values extends readonly string[]>(values: Values) =>
  ({ ...oneOf(['all', ...values] as const), default: 'all' }) as const;

export const region = allOr(regions);
export const period = oneOf(periods);

export const upTo = (maximum: number) => ({ type: 'integer', minimum: 1, maximum }) as const;

/** Refuses unknown arguments: ignoring a filter would give the right figure for the wrong question. */
export const input = <const Properties extends object>(properties: Properties) =>
  ({ type: 'object', properties, additionalProperties: false }) as const;

/** Amounts are numbers of dollars, so that a script can add and compare them. */
export const dollars = (cents: number) => cents / 100;

export const record = (properties: object) => ({ type: 'object', properties });

export const listOf = (properties: object) => ({ type: 'array', items: record(properties) });
