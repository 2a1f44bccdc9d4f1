import type { Identifier } from 'acorn';
import { globalNames } from '../global-names.js';
import { dottedName, isFunction, type Node, replaceNode } from '../syntax-tree.js';
import { toolNamespaces } from './normalise.js';
import { type Binding, helperOf, isCallee, type Scopes } from './scopes.js';

/** Finds a tool by its real name, or by that name with `_` for what an identifier cannot hold. */
export function toolFinder(names: readonly string[]): (written: string) => string | undefined {
  const bySpelling = new Map<string, string | undefined>();
  for (const name of new Set(names)) {
    const spelling = name.replace(/[^\w$]/g, '_');
    bySpelling.set(spelling, bySpelling.has(spelling) ? undefined : name);
  }
  for (const name of names) bySpelling.set(name, name);
  return (written) => {
    const [first = '', ...rest] = written.split('.');
    return (
      bySpelling.get(written) ?? (toolNamespaces.includes(first) ? bySpelling.get(rest.join('.')) : undefined)
    );
  };
}

/** In `const orders = await orders({})` the call cannot mean the variable, which has no value yet. */
function callsItself(binding: Binding, scopes: Scopes): boolean {
  if (helperOf(binding)) return false;
  const givesItsValue = (node: Node): boolean =>
    node === binding.declaration ||
    (node.type === 'AssignmentExpression' && scopes.bindings.get(node.left) === binding);
  return binding.references.some((reference) => {
    let node: Node | undefined = isCallee(reference, scopes) ? reference : undefined;
    while (node && binding.kind !== 'parameter') {
      if (givesItsValue(node)) return true;
      const parent = scopes.parents.get(node);
      // A callback runs at once, but a function that is stored may call itself later.
      node = isFunction(node) && parent?.type !== 'CallExpression' ? undefined : parent;
    }
    return false;
  });
}

/** Replaces each mention of a tool with a `CallSiteNode`. Gives the tools' real names by node, in source order. */
export function markCallSites(scopes: Scopes, names: readonly string[]): Map<Node, string> {
  const findTool = toolFinder(names);
  const found: [Node, string][] = [];

  /** Records the longest of `a`, `a.b` and `a.b.c` that names a tool. Gives false if none does. */
  function mark(id: Identifier): boolean {
    const chain: Node[] = [id];
    let outer = scopes.parents.get(id);
    while (outer?.type === 'MemberExpression' && outer.object === chain[0] && dottedName(outer)) {
      chain.unshift(outer);
      outer = scopes.parents.get(outer);
    }
    // A tool has no fields, so `calendar.today` is the built-in even beside a tool named `calendar`.
    if (chain.length > 1 && globalNames.has(id.name)) chain.pop();
    for (const node of chain) {
      const name = findTool(dottedName(node) as string);
      if (!name || scopes.assigned.has(node)) continue;
      found.push([node, name]);
      return true;
    }
    return false;
  }

  scopes.free = scopes.free.filter((id) => !mark(id));
  for (const binding of new Set(scopes.bindings.values())) {
    if (!findTool(binding.id.name) || !callsItself(binding, scopes)) continue;
    binding.references = binding.references.filter(
      (id) => !(isCallee(id, scopes) && mark(id) && scopes.bindings.delete(id)),
    );
  }
  for (const [node] of found) replaceNode(node, { type: 'CallSite', site: -1 });
  return new Map(found.sort(([a], [b]) => a.start - b.start));
}
