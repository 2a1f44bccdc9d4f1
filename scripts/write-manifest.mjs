import { readFileSync, writeFileSync } from 'node:fs';
// The analyzer brings its own TypeScript, since version 7 has no API of this kind.
import { create, ts } from '@custom-elements-manifest/analyzer';
import { litPlugin } from '@custom-elements-manifest/analyzer/src/features/framework-plugins/lit/lit.js';

/** The source of each public element and of its base classes, by the built entry that defines it. */
const entries = {
  'dist/widget/index.js': ['src/widget/element/agent-chat.ts', 'src/widget/element/agent-chat-properties.ts'],
  'dist/integrations/inspector/index.js': [
    'src/integrations/inspector/element/agent-inspector.ts',
    'src/integrations/inspector/support/agent-support.ts',
  ],
};

const parse = (file) => ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.ES2022, true);

const isPublic = (member) => !member.static && (member.privacy ?? 'public') === 'public';

/** The base classes are not exported, so their members are given as the element's own. */
const asOwn = ({ inheritedFrom, ...member }) => member;

function declare(element) {
  return {
    ...element,
    superclass: { name: 'LitElement', package: 'lit' },
    members: element.members.filter(isPublic).map(asOwn),
    attributes: element.attributes.map(asOwn),
    events: element.events?.map((event) => ({
      ...event,
      type: { text: `AgentChatEventMap['${event.name}']` },
    })),
  };
}

function describe([path, sources]) {
  const { modules } = create({ modules: sources.map(parse), plugins: litPlugin() });
  const elements = modules.flatMap(({ declarations }) => declarations).filter(({ tagName }) => tagName);
  return {
    kind: 'javascript-module',
    path,
    declarations: elements.map(declare),
    exports: elements.flatMap(({ name, tagName }) => [
      { kind: 'js', name, declaration: { name, module: path } },
      { kind: 'custom-element-definition', name: tagName, declaration: { name, module: path } },
    ]),
  };
}

const manifest = { schemaVersion: '1.0.0', modules: Object.entries(entries).map(describe) };
writeFileSync('dist/custom-elements.json', `${JSON.stringify(manifest, null, 2)}\n`);
