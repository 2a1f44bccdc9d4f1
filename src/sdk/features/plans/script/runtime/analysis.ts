import {
  assignedBy,
  childrenOf,
  descendants,
  dottedName,
  isFunction,
  type MaybeNode,
  methodNameOf,
  type Node,
  ownNodes,
} from '../syntax-tree.js';

// Static analysis that the interpreter uses while it runs a script. Variables are told apart by name alone,
// which errs towards leniency in the checks and towards caution in reading ahead.

const testsItems = /^(filter|find(Last)?(Index)?|some|every)$/;
const alsoCallsBack = /^(map|flatMap|forEach|reduce|sort|then|catch)$/;

/** About how many operations one run of these nodes takes. Functions inside them pay when they are called. */
export const weightOf = (...nodes: MaybeNode[]): number =>
  nodes.flatMap((node) => (node ? ownNodes(node) : [])).length;

const isNothing = (node: Node): boolean =>
  node.type === 'Literal' ? node.raw === 'null' : node.type === 'Identifier' && node.name === 'undefined';

/** The expressions that this node only tests for presence, as `if (row.note)` and `row.note ?? ''` do. */
function testedBy(node: Node): MaybeNode[] {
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
      if (!testsItems.test(methodNameOf(node)) || !isFunction(first)) return [];
      const returns = ownNodes(first.body).filter((part) => part.type === 'ReturnStatement');
      return [first.body, ...returns.map(({ argument }) => argument)];
    }
    default:
      return [];
  }
}

interface Effects {
  sites: Set<number>;
  assignedNames: Set<string>;
  mayLeaveEarly: boolean;
}

function leavesEarly(node: Node, isNested = false): boolean {
  if (node.type === 'ReturnStatement') return true;
  if (node.type === 'BreakStatement') return !isNested || Boolean(node.label);
  if (node.type === 'ContinueStatement') return Boolean(node.label);
  const nests = isNested || /^(For|While|DoWhile|Switch)/.test(node.type);
  return childrenOf(node).some((child) => !isFunction(child) && leavesEarly(child, nests));
}

export class ScriptAnalysis {
  readonly nodes: Node[];
  /** Expressions that are only tested for presence, so that a missing field there is no error. */
  readonly tested = new Set<Node>();
  readonly testedNames = new Set<string>();
  /** Elements and `map` calls whose errors are kept for `Promise.allSettled`. */
  readonly inAllSettled = new Set<Node>();
  /** What each name is given. A function's declaration counts as its value. */
  private readonly values = new Map<string, Node[]>();
  private readonly parameters = new Set<string>();
  private readonly effects = new Map<Node, Effects>();

  constructor(
    program: Node,
    private readonly builtIn: Record<'globalNames' | 'methodNames', ReadonlySet<string>>,
  ) {
    this.nodes = descendants(program);
    for (const node of this.nodes) {
      if (node.type === 'VariableDeclarator') this.noteValue(node.id, node.init);
      if (node.type === 'AssignmentExpression') this.noteValue(node.left, node.right);
      if (!isFunction(node)) continue;
      this.noteValue(node.id, node);
      for (const part of node.params.flatMap((parameter) => descendants(parameter)))
        if (part.type === 'Identifier') this.parameters.add(part.name);
    }
    for (const node of this.nodes.flatMap(testedBy)) this.markTested(node);
    for (const [list] of this.argumentsTo('Promise.allSettled')) this.markSettled(list);
  }

  private argumentsTo(name: string): Node[][] {
    return this.nodes.flatMap((node) =>
      node.type === 'CallExpression' && dottedName(node.callee) === name ? [node.arguments] : [],
    );
  }

  get needsRegexes(): boolean {
    return this.nodes.some(
      (node) =>
        (node.type === 'Literal' && node.regex) ||
        dottedName(node) === 'RegExp' ||
        ['match', 'matchAll', 'search'].includes(methodNameOf(node)),
    );
  }

  private noteValue(target: MaybeNode, value: MaybeNode): void {
    if (target?.type !== 'Identifier' || !value) return;
    this.values.set(target.name, [...(this.values.get(target.name) ?? []), value]);
  }

  private markTested(node: MaybeNode): void {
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
      for (const element of this.argumentsTo(`${list.name}.push`).flat()) this.markElement(element);
    } else if (list?.type === 'CallExpression' && methodNameOf(list) === 'map' && list.arguments[0]) {
      this.inAllSettled.add(list.callee);
    }
  }

  private markElement(element: Node | null): void {
    if (element?.type === 'SpreadElement') this.markSettled(element.argument);
    else if (element) this.inAllSettled.add(element);
  }

  /** What one turn of a `for…of` or of a callback might do, through any functions that it calls. */
  effectsOf(loop: Node): Effects {
    const root = loop.type === 'ForOfStatement' ? loop.body : loop;
    const known = this.effects.get(root);
    if (known) return known;
    const effects: Effects = { sites: new Set(), assignedNames: new Set(), mayLeaveEarly: leavesEarly(root) };
    const reached = new Set(descendants(root));
    const reach = (nodes: Node[]) => {
      for (const node of nodes)
        if (!reached.has(node)) for (const part of descendants(node)) reached.add(part);
    };
    let callsAnything = false;
    for (const node of reached) {
      if (node.type === 'CallSite') effects.sites.add(node.site);
      if (node.type === 'ThrowStatement') effects.mayLeaveEarly = true;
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
    const { globalNames, methodNames } = this.builtIn;
    const isKnown = (callee: Node | undefined): boolean => {
      if (!callee || isCallable(callee)) return true;
      const [first = ''] = dottedName(callee)?.split('.') ?? [];
      const values = this.values.get(first);
      if (this.parameters.has(first)) return false;
      return values ? callee.type === 'Identifier' && values.every(isCallable) : globalNames.has(first);
    };
    const method = methodNameOf(node);
    if (!methodNames.has(method) || ['call', 'apply', 'bind'].includes(method)) return !isKnown(node.callee);
    return (testsItems.test(method) || alsoCallsBack.test(method)) && !isKnown(node.arguments[0]);
  }
}

const isCallable = (node: Node): boolean => isFunction(node) || node.type === 'CallSite';
