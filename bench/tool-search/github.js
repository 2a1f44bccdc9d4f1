// GitHub's REST API as tools that reach no network: each answers with the document's own example.
import { connectOpenApi } from '../../dist/integrations/openapi/index.js';

/** `nameOf` gives the tool of an operation's id, and throws if there is none. */
export async function githubTools(text) {
  const document = JSON.parse(text);
  const resolve = (part) =>
    part?.$ref
      ?.split('/')
      .slice(1)
      .reduce((at, key) => at[key], document) ?? part;
  const spelling = (name) => name.replace(/[^a-z\d]+/gi, '_');
  const examples = new Map();
  for (const { operationId, responses } of Object.values(document.paths).flatMap(Object.values)) {
    if (!operationId) continue;
    const [, success] = Object.entries(responses).find(([status]) => status.startsWith('2')) ?? [];
    const [example] = Object.values(resolve(success)?.content?.['application/json']?.examples ?? {});
    examples.set(spelling(operationId), resolve(example)?.value);
  }

  const connection = await connectOpenApi({ document: text, baseURL: 'http://127.0.0.1:9' });
  const tools = connection.tools.map((tool) => ({
    ...tool,
    execute: () => examples.get(tool.name) ?? { ok: true },
  }));
  const nameOf = (id) => {
    if (!tools.some(({ name }) => name === spelling(id))) throw new Error(`No tool stands for ${id}.`);
    return spelling(id);
  };
  return { tools, nameOf };
}
