import type { JsonObject } from '../../sdk/base/json.js';
import { inSlices } from '../../sdk/base/waiting.js';
import { AgentError, assertTool, type Schema, type Tool } from '../../sdk/index.js';
import { causeOf, cut, definedFields, importedName, maxTools } from '../shared/imported-tools.js';
import { notifyOwner } from '../shared/option-rules.js';
import { type Api, callOperation, type Endpoint, targetOf } from './call-operation.js';
import { Http, isRead } from './http.js';
import { type Listed, listOperations } from './list-operations.js';
import { loadDocument } from './load-document.js';
import { type OpenApiOperation, type OpenApiOptions, readOptions, type Settings } from './options.js';
import { readOperation, readResponses } from './read-operation.js';
import type { Reserved } from './read-parameters.js';
import { routeOf } from './routes.js';
import { serverOf } from './servers.js';
import { DocumentFault, inside, invalidDocument, quoted, Source } from './source.js';
import { plainWords } from './write-schema.js';

/** What `connectOpenApi` gives. */
export interface OpenApiConnection {
  /** One tool for each operation that passed `filter`. */
  readonly tools: Tool[];
  /** Removes the tools from `target`. */
  close(): void;
}

const maxFaultsListed = 5;

/** Makes tools of an OpenAPI 3.0 or 3.1 document. Rejects with `invalid_document`, naming the place, if it is faulty. */
export async function connectOpenApi(options: OpenApiOptions): Promise<OpenApiConnection> {
  const settings = readOptions(options);
  const http = new Http(settings);
  const { data, from } = await loadDocument(settings, http);
  const source = new Source(data);
  const listed = listOperations(source);
  const chosen = listed.filter(chooser(settings));
  if (chosen.length > maxTools) {
    const message = `The OpenAPI document has ${chosen.length} operations. Choose at most ${maxTools} with filter.`;
    throw new AgentError('too_many_tools', message);
  }
  const reserved = reservedNames(source, settings, await http.headers.names());
  const api: Api = {
    source,
    settings,
    http,
    reserved,
    routes: listed.map(({ about }) => routeOf(about)),
  };

  const tools: Tool[] = [];
  const faults: string[] = [];
  function* build(): Generator<void, void> {
    for (const each of chosen) {
      try {
        tools.push(toolOf(api, each, from));
      } catch (error) {
        if (error instanceof AgentError && error.code !== 'invalid_tool') throw error;
        const { method, path } = each.about;
        faults.push(
          `${method} ${cut(path, 200)}: ${error instanceof DocumentFault ? error.message : causeOf(error)}`.trim(),
        );
      }
      yield;
    }
  }
  await inSlices(build());
  report(settings, unknownNames(settings, listed), faults);

  const removers: (() => void)[] = [];
  function* register(): Generator<void, void> {
    for (const tool of tools) {
      if (settings.target) removers.push(settings.target.registerTool(tool));
      yield;
    }
  }
  await inSlices(register());
  return {
    tools,
    close() {
      for (const remove of removers.splice(0)) remove();
    },
  };
}

const namesOf = ({ name, operationId = name }: OpenApiOperation): string[] => [name, operationId];

function chooser({ filter }: Settings): (listed: Listed) => boolean {
  if (typeof filter === 'function') return ({ about }) => filter({ ...about });
  const names = new Set(filter);
  return ({ about }) => !filter || namesOf(about).some((name) => names.has(name));
}

/** A misspelt override could be the one that was to make a tool ask. */
function unknownNames({ filter, overrides }: Settings, listed: Listed[]): AgentError[] {
  const known = new Set(listed.flatMap(({ about }) => namesOf(about)));
  const given = { filter: Array.isArray(filter) ? filter : [], overrides: Object.keys(overrides ?? {}) };
  return Object.entries(given).flatMap(([option, names]) => {
    const unknown = names.filter((name) => !known.has(name)).map(quoted);
    const message = `options.${option} names ${unknown.join(', ')}, which the OpenAPI document does not have.`;
    return unknown.length ? new AgentError('invalid_option', message) : [];
  });
}

/** A tool is never missing unless the owner has been told, and has chosen to go on without it. */
function report({ onError }: Settings, mistakes: AgentError[], faults: string[]): void {
  if (onError) {
    const leftOut = faults.map((fault) =>
      invalidDocument(`has a faulty operation, which is left out. ${fault}`),
    );
    for (const error of [...mistakes, ...leftOut]) notifyOwner(onError, error);
  } else if (faults.length) {
    const count = faults.length > 1 ? `${faults.length} faulty operations` : 'a faulty operation';
    const advice = 'To load the rest, exclude what is faulty with filter, or give onError';
    throw invalidDocument([`has ${count}`, ...faults.slice(0, maxFaultsListed), advice].join('.\n'));
  } else if (mistakes[0]) throw mistakes[0];
}

/** The owner's headers and query, and wherever the document's security schemes put a key. */
function reservedNames(
  source: Source,
  { idempotencyHeader, baseURL }: Settings,
  headers: string[],
): Reserved {
  const names = {
    header: [...headers, idempotencyHeader || ''],
    query: [...(baseURL?.searchParams.keys() ?? [])],
  };
  const schemes = ['components', 'securitySchemes'].reduce(inside, source.root);
  for (const { in: location, name } of Object.values(Object(schemes.value)).map(Object)) {
    if (typeof name === 'string' && (location === 'header' || location === 'query'))
      names[location as keyof Reserved].push(name.slice(0, 200));
  }
  const lower = (all: string[]) => new Set(all.map((name) => name.toLowerCase()));
  return { header: lower(names.header), query: lower(names.query) };
}

function toolOf(api: Api, listed: Listed, from?: URL): Tool {
  const { source, settings } = api;
  const { about, place } = listed;
  const { method, path } = about;
  const field = source.object(place);
  const { operation, inputSchema } = readOperation(source, listed, api.reserved);
  const { mediaTypes, resultSchema } = readResponses(source, listed);
  const server = serverOf(source, listed, settings, from);
  const endpoint: Endpoint = { ...operation, server, mediaTypes };

  const { overrides = {} } = settings;
  const key = namesOf(about).find((name) => Object.hasOwn(overrides, name));
  const own = definedFields(key ? overrides[key] : undefined);
  const summary = plainWords(field('summary').value, 100).replace(/\.$/, '');
  const details = plainWords(field('description').value, 400);
  const words = [
    about.deprecated && 'Deprecated.',
    summary && !details.startsWith(summary) && `${summary}.`,
    details,
  ];
  const title = own.title ?? summary;
  const tool: Tool = {
    name: importedName(about.name, settings.prefix),
    title: title || undefined,
    description: [...words, `(${method} ${path})`].filter(Boolean).join(' '),
    inputSchema,
    ...(resultSchema && method !== 'HEAD' && !own.toModel && { outputSchema: unchecked(resultSchema) }),
    effect: isRead(method) ? 'read' : 'write',
    describe(args) {
      const request = `${method} ${targetOf(api, endpoint, args).filter(Boolean).join('?')}`;
      return title ? `${title} (${request})` : request;
    },
    execute: (args, context) => callOperation(api, endpoint, args, context),
    ...own,
    origin: server.origin + server.pathname.replace(/\/$/, ''),
  };
  assertTool(tool);
  return tool;
}

/** Tells the model a result's shape, and accepts any result: servers depart from their documents in small ways. */
function unchecked(schema: JsonObject): Schema {
  const jsonSchema = { input: () => schema, output: () => schema };
  return {
    '~standard': { version: 1, vendor: 'agent-chat', validate: (value: unknown) => ({ value }), jsonSchema },
  };
}
