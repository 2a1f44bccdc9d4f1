import type { Script } from '../contract.js';
import { globalNames, methodNames, words } from '../global-names.js';
import { assignedBy, descendants, dottedName, isFunction, methodNameOf, type Node } from '../syntax-tree.js';

// Static analysis that the interpreter uses while it runs a script. Variables are told apart by name alone,
// which errs towards leniency in the checks and towards caution in reading ahead.

const testingMethods = words('filter find findIndex findLast findLastIndex some every');
const callbackMethods = new Set([...testingMethods, ...words('map flatMap forEach reduce sort then catch')]);

/** About how many operations one run of these nodes takes. Functions inside them pay when they are called. */
export const weightOf = (...nodes: (Node | null | undefined)[]): number =>
  nodes.reduce((sum, node) => sum + (node ? descendants(node, (child) => !isFunction(child)).length : 0), 0);

const isNothing = (node: Node): boolean =>
  node.type === 'Literal' ? node.raw === 'null' : node.type === 'Identifier' && node.name === 'undefined';

/** The expressions that this node only tests for presence, as `if (row.note)` and `row.note ?? ''` do. */
function testedBy(node: Node): (Node | null | undefined)[] {
  if ('test' in node && node.type !== 'SwitchCase') return [node.test];
  switch (node.type) {
    case 'UnaryExpression':
      return node.operator === '!' || node.operator === 'typeof' ? [node.argument] : [];
    case 'LogicalExpression':
      return [node.left];
    case 'AssignmentExpression':
      return ['||=', '&&=', '??='].includes(node.operator) ? [node.left] : [];
    case 'BinaryExpression':
      if (!/^[!=]==?$/.test(node.operator)) return [];
      return isNothing(node.right) ? [node.left] : isNothing(node.left) ? [node.right] : [];
    case 'MemberExpression':
      return node.optional ? [node.object] : [];
    case 'CallExpression': {
      const [first] = node.arguments;
      if (node.optional) return [node.callee];
      if (['Boolean', 'Array.isArray'].includes(dottedName(node.callee) ?? '')) return [first];
      if (!testingMethods.has(methodNameOf(node) ?? '') || !isFunction(first)) return [];
      const inside = descendants(first.body, (child) => !isFunction(child));
      return [first.body, ...inside.map((part) => (part.type === 'ReturnStatement' ? part.argument : null))];
    }
    default:
      return [];
  }
}

interface Effects {
  sites: Set<number>;
  assignedNames: Set<string>;
  throws: boolean;
}

export class ScriptAnalysis {
  readonly nodes: Node[];
  /** Expressions that are only tested for presence, so that a missing field there is no error. */
  readonly tested = new Set<Node>();
  /** Elements and `map` calls whose errors are kept for `Promise.allSettled`. */
  readonly inAllSettled = new Set<Node>();
  /** What each name is given. A function's declaration counts as its value. */
  private readonly values = new Map<string, Node[]>();
  private readonly testedNames = new Set<string>();
  private readonly parameters = new Set<string>();
  private readonly effects = new Map<Node, Effects>();

  constructor(script: Script) {
    this.nodes = descendants(script.program);
    for (const node of this.nodes) {
      if (node.type === 'VariableDeclarator') this.noteValue(node.id, node.init);
      if (node.type === 'AssignmentExpression') this.noteValue(node.left, node.right);
      if (!isFunction(node)) continue;
      this.noteValue(node.id, node);
      for (const part of node.params.flatMap((parameter) => descendants(parameter)))
        if (part.type === 'Identifier') this.parameters.add(part.name);
    }
    for (const node of this.nodes.flatMap(testedBy)) this.markTested(node);
    for (const node of this.nodes)
      if (node.type === 'CallExpression' && dottedName(node.callee) === 'Promise.allSettled')
        this.markSettled(node.arguments[0]);
  }

  get needsRegexes(): boolean {
    return this.nodes.some(
      (node) =>
        (node.type === 'Literal' && node.regex) ||
        dottedName(node) === 'RegExp' ||
        ['match', 'matchAll', 'search'].includes(methodNameOf(node) ?? ''),
    );
  }

  private noteValue(target: Node | null | undefined, value: Node | null | undefined): void {
    if (target?.type !== 'Identifier' || !value) return;
    this.values.set(target.name, [...(this.values.get(target.name) ?? []), value]);
  }

  isTestedName(node: Node): boolean {
    return node.type === 'Identifier' && this.testedNames.has(node.name);
  }

  private markTested(node: Node | null | undefined): void {
    if (!node || this.tested.has(node)) return;
    this.tested.add(node);
    if (node.type === 'ChainExpression') this.markTested(node.expression);
    if (node.type === 'AwaitExpression') this.markTested(node.argument);
    if (node.type === 'LogicalExpression') this.markTested(node.right);
    // `cursor = page.next; if (!cursor) break` tests the field too.
    if (node.type !== 'Identifier' || this.testedNames.has(node.name)) return;
    this.testedNames.add(node.name);
    for (const value of this.values.get(node.name) ?? []) this.markTested(value);
  }

  private markSettled(list: Node | undefined): void {
    if (list?.type === 'ArrayExpression') {
      for (const element of list.elements) this.markElement(element);
    } else if (list?.type === 'Identifier') {
      for (const value of this.values.get(list.name) ?? [])
        if (value.type !== 'Identifier') this.markSettled(value);
      for (const node of this.nodes)
        if (node.type === 'CallExpression' && dottedName(node.callee) === `${list.name}.push`)
          for (const element of node.arguments) this.markElement(element);
    } else if (list?.type === 'CallExpression' && methodNameOf(list) === 'map' && list.arguments[0]) {
      this.inAllSettled.add(list.callee);
    }
  }

  private markElement(element: Node | null): void {
    if (element?.type === 'SpreadElement') this.markSettled(element.argument);
    else if (element) this.inAllSettled.add(element);
  }

  /** What running this node might do, through any functions that it calls. */
  effectsOf(root: Node): Effects {
    const known = this.effects.get(root);
    if (known) return known;
    const effects: Effects = { sites: new Set(), assignedNames: new Set(), throws: false };
    const reached = new Set(descendants(root));
    const reach = (nodes: Node[]) => {
      for (const node of nodes)
        if (!reached.has(node)) for (const part of descendants(node)) reached.add(part);
    };
    let callsAnything = false;
    for (const node of reached) {
      if (node.type === 'CallSite') effects.sites.add(node.site);
      if (node.type === 'ThrowStatement') effects.throws = true;
      for (const target of assignedBy(node))
        if (target.type === 'Identifier') effects.assignedNames.add(target.name);
      if (node.type === 'Identifier') reach(this.values.get(node.name)?.filter(isCallable) ?? []);
      if (callsAnything || !this.callsUnknown(node)) continue;
      callsAnything = true;
      const callees = new Set<unknown>(
        this.nodes.map((call) => call.type === 'CallExpression' && call.callee),
      );
      reach(this.nodes.filter((other) => isCallable(other) && !callees.has(other)));
    }
    this.effects.set(root, effects);
    return effects;
  }

  /** Whether this is a call of a function that cannot be told from the text. */
  private callsUnknown(node: Node): boolean {
    if (node.type !== 'CallExpression') return false;
    const isKnown = (callee: Node | undefined): boolean => {
      if (!callee || isCallable(callee)) return true;
      const [first = ''] = dottedName(callee)?.split('.') ?? [];
      const values = this.values.get(first);
      if (this.parameters.has(first)) return false;
      return values ? callee.type === 'Identifier' && values.every(isCallable) : globalNames.has(first);
    };
    const method = methodNameOf(node) ?? '';
    if (!methodNames.has(method) || ['call', 'apply', 'bind'].includes(method)) return !isKnown(node.callee);
    return callbackMethods.has(method) && !isKnown(node.arguments[0]);
  }
}

const isCallable = (node: Node): boolean => isFunction(node) || node.type === 'CallSite';
