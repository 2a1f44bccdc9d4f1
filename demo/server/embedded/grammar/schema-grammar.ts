import type { Schema } from '../chat/request.js';

/** A GBNF literal. */
export const literal = (text: string) => JSON.stringify(text);

export const either = (choices: string[]) => `(${choices.join(' | ')})`;

const primitives = String.raw`
character ::= [^"\\\x00-\x1F] | "\\" ["\\nt]
string ::= "\"" character* "\""
label ::= "\"" [^"\\{}\x00-\x1F]{1,80} "\""
date ::= "\"" [0-9]{4} "-" [01] [0-9] "-" [0-3] [0-9] "\""
integer ::= "-"? ("0" | [1-9] [0-9]{0,14})
number ::= integer ("." [0-9]{1,8})?
boolean ::= "true" | "false"
null ::= "null"
array ::= "[" (any (", " any)*)? "]"
object ::= "{" (string ": " any (", " string ": " any)*)? "}"
any ::= string | number | boolean | null | array | object`;

/** The widest range of integers that is spelled out, and so enforced. */
const mostListed = 100;

/** Collects GBNF rules. Its methods return expressions to use in further rules. */
export class Grammar {
  private readonly names = new Map<string, string>();

  /** Equal bodies share one rule. */
  rule(body: string): string {
    const name = this.names.get(body) ?? `rule-${this.names.size}`;
    this.names.set(body, name);
    return name;
  }

  /** JSON that fits the schema. `alternative`, if given, may stand for any property or item within it. */
  value(schema: Schema, alternative?: string): string {
    const fixed = schema.const === undefined ? schema.enum : [schema.const];
    if (fixed?.length) return this.rule(either(fixed.map((value) => literal(JSON.stringify(value)))));
    const variants = Array.isArray(schema.type)
      ? schema.type.map((type) => ({ ...schema, type }))
      : (schema.anyOf ?? schema.oneOf);
    if (variants?.length) return either(variants.map((variant) => this.value(variant, alternative)));

    const inner = (part: Schema) =>
      either([this.value(part, alternative), ...(alternative ? [alternative] : [])]);
    const { type, properties, required = [], items, minimum = -Infinity, maximum = Infinity } = schema;
    if (properties) {
      const fields = Object.entries(properties);
      return this.object(
        fields.map(([name, part]) => ({ name, value: inner(part), required: required.includes(name) })),
      );
    }
    if (type === 'array' && items) return this.rule(`"[" (${inner(items)} (", " ${inner(items)})*)? "]"`);
    if (type === 'string' && schema.format === 'date') return 'date';
    const count = Math.floor(maximum) - Math.ceil(minimum) + 1;
    if (type === 'integer' && count > 0 && count <= mostListed) {
      return this.value({ enum: Array.from({ length: count }, (_, index) => Math.ceil(minimum) + index) });
    }
    return (
      ['string', 'integer', 'number', 'boolean', 'null', 'array', 'object'].find((name) => name === type) ??
      'any'
    );
  }

  /** An object with these properties in this order. Each that is not required may be left out. */
  object(fields: { name: string; value: string; required: boolean }[]): string {
    let first = '""';
    let later = '""';
    for (const { name, value, required } of fields.toReversed()) {
      const pair = `${literal(`${JSON.stringify(name)}: `)} ${value} ${later}`;
      first = this.rule(required ? pair : `${pair} | ${first}`);
      later = this.rule(required ? `", " ${pair}` : `", " ${pair} | ${later}`);
    }
    return this.rule(`"{" ${first} "}"`);
  }

  toText(root: string): string {
    const rules = [...this.names].map(([body, name]) => `${name} ::= ${body}`);
    return `root ::= ${root}\n${rules.join('\n')}${primitives}\n`;
  }
}
