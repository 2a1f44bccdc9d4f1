import type { Json } from '../../base/json.js';
import { partOf, typesOf } from '../../tools/schema-parts.js';
import { shapeOfSchema } from '../../tools/shape.js';
import { followResults, onlyType } from './result-shapes.js';
import { analyseScopes, isCallee } from './script/checking/scopes.js';
import type { Problem, Script, Site } from './script/contract.js';
import { methodNames, methodsOf } from './script/global-names.js';
import { childrenOf, dottedName, keyOf, lineOf, type Node } from './script/syntax-tree.js';

const maxProblems = 20;
const maxShapeLength = 1000;

const isCompound = (type: string): boolean => type === 'array' || type === 'object';
const isChoice = (node: Node | undefined): boolean =>
  node?.type === 'ChainExpression' || (node?.type === 'LogicalExpression' && node.operator !== '&&');
const inWords = (type: string): string => ({ array: 'a list', object: 'an object' })[type] ?? `a ${type}`;

/** Finds the uses of results that their tools' schemas rule out. It says nothing where it cannot be sure. */
export function checkFields(
  { source, program, sites }: Script,
  outputSchemaOf: (site: Site) => Json | undefined,
  inputSchemaOf: (site: Site) => Json | undefined,
): Problem[] {
  const scopes = analyseScopes(program);
  const shapes = followResults(scopes, sites, outputSchemaOf);
  const problems = new Map<string, Problem>();

  function report(code: string, place: Node, value: Node, fault: string): void {
    const written = source.slice(value.start, value.end).replace(/\s+/g, ' ');
    const text = written.length > 60 ? `${written.slice(0, 60)}…` : written;
    const subject = value.type.endsWith('Pattern') ? `The value given to \`${text}\`` : `\`${text}\``;
    const shape = shapeOfSchema(shapes.of(value)?.schema).slice(0, maxShapeLength);
    const message = `${subject} ${fault}. Its shape is ${shape}.`;
    if (!problems.has(message)) problems.set(message, { code, message, line: lineOf(place) });
  }

  /** `result.orders ?? result` and `order.total ?? order.amount` are right if either side is. */
  function hasFallback(node: Node, owner: Node): boolean {
    let whole = node;
    while (isChoice(scopes.parents.get(whole))) whole = scopes.parents.get(whole) as Node;
    const isRightChoice = (part: Node): boolean =>
      isChoice(part)
        ? (part.type === 'LogicalExpression' ? [part.left, part.right] : childrenOf(part)).some(isRightChoice)
        : part !== node && !!shapes.of(part) && `${dottedName(part)}.`.startsWith(`${dottedName(owner)}.`);
    return isRightChoice(whole);
  }

  function checkField(node: Node, owner: Node, key: string | undefined): void {
    const shape = shapes.of(owner);
    if (!shape || key === undefined || shapes.isAssignedKey(key) || hasFallback(node, owner)) return;
    const type = onlyType(shape);
    const isIndex = /^\d+$/.test(key);
    const isCalled = isCallee(node, scopes);
    const isListMethod = methodsOf.list.has(key) && !methodsOf.object.has(key);
    if (type === 'object' && isCalled && isListMethod) {
      report('wrong_shape', node, owner, `is an object, not a list, so it has no \`${key}\``);
    } else if (isCalled || partOf(shape.schema, key) !== false) {
      return;
    } else if (type === 'array') {
      if (!methodsOf.list.has(key))
        report('wrong_shape', node, owner, `is a list, not an object, so it has no \`${key}\``);
    } else if (type === 'object') {
      if (isIndex || key === 'length') report('wrong_shape', node, owner, 'is an object, not a list');
      else report('unknown_field', node, owner, `has no field \`${key}\``);
    } else if (!isIndex && key !== 'length' && !methodNames.has(key)) {
      report('unknown_field', node, owner, `has no field \`${key}\``);
    }
  }

  function checkIsList(node: Node): void {
    if (onlyType(shapes.of(node)) === 'object') report('wrong_shape', node, node, 'is an object, not a list');
  }

  function checkArgument(node: Node, schema: Json | undefined, path: string[], tool: string): void {
    if (node.type === 'ObjectExpression') {
      const lastSpread = node.properties.findLastIndex(({ type }) => type === 'SpreadElement');
      for (const property of node.properties.slice(lastSpread + 1)) {
        const key = property.type === 'Property' ? keyOf(property) : undefined;
        if (key && property.type === 'Property')
          checkArgument(property.value, partOf(schema, key), [...path, key], tool);
      }
    } else if (node.type === 'ArrayExpression') {
      for (const [index, item] of node.elements.entries()) {
        if (item) checkArgument(item, partOf(schema, index), [...path, String(index)], tool);
      }
    }
    const given = onlyType(shapes.of(node));
    const wanted = typesOf(schema)?.filter((type) => type !== 'null');
    if (!path.length || !given || !wanted?.length || wanted.includes(given)) return;
    // The gate reads a text that holds a number or a boolean, and converts nothing else.
    if (given !== 'string' || wanted.every(isCompound)) {
      const fault = `is ${inWords(given)}, but \`${path.join('.')}\` of ${tool} must be ${wanted.map(inWords).join(' or ')}`;
      report('argument_type', node, node, fault);
    }
  }

  for (const node of scopes.nodes) {
    const parent = scopes.parents.get(node);
    if (node.type === 'MemberExpression') checkField(node, node.object, keyOf(node));
    else if (node.type === 'Property' && parent?.type === 'ObjectPattern')
      checkField(node, parent, keyOf(node));
    else if (node.type === 'ArrayPattern') checkIsList(node);
    else if (node.type === 'ForOfStatement') checkIsList(node.right);
    else if (node.type === 'SpreadElement' && parent?.type !== 'ObjectExpression') checkIsList(node.argument);
    else if (node.type === 'Site' && parent?.type === 'CallExpression' && isCallee(node, scopes)) {
      const site = sites[node.site] as Site;
      if (parent.arguments[0]) checkArgument(parent.arguments[0], inputSchemaOf(site), [], site.name);
    }
  }
  return [...problems.values()].slice(0, maxProblems);
}
