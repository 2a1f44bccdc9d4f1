import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import { entries } from '../entries.mjs';
import { inScratch } from '../scratch.mjs';

const namespaceOf = (specifier) => specifier.replace(/\W/g, '_');

/** One module that holds every entry, so that a type which several of them reach is reported once. */
const allEntries = entries
  .map(({ specifier, types }) => {
    const name = namespaceOf(specifier);
    return `import * as ${name} from '../../${types.replace(/\.d\.ts$/, '.js')}';\nexport { ${name} };`;
  })
  .join('\n');

function extract(folder) {
  const entry = join(folder, 'entries.d.ts');
  const compilerOptions = {
    target: 'ES2022',
    module: 'NodeNext',
    strict: true,
    skipLibCheck: true,
    types: ['node'],
  };
  const silent = { logLevel: 'none', addToApiReportFile: false };
  const config = ExtractorConfig.prepare({
    configObject: {
      projectFolder: folder,
      mainEntryPointFilePath: entry,
      newlineKind: 'lf',
      compiler: { overrideTsconfig: { compilerOptions, files: [entry] }, skipLibCheck: true },
      apiReport: {
        enabled: true,
        includeForgottenExports: true,
        reportFileName: 'all',
        reportFolder: folder,
        reportTempFolder: join(folder, 'new'),
      },
      messages: {
        compilerMessageReporting: { default: { logLevel: 'error' } },
        extractorMessageReporting: { default: silent },
        tsdocMessageReporting: { default: silent },
      },
    },
    packageJsonFullPath: resolve('package.json'),
  });
  const errors = [];
  Extractor.invoke(config, {
    localBuild: true,
    messageCallback(message) {
      message.handled = true;
      if (message.logLevel === 'error') errors.push(message.formatMessageWithLocation(resolve()));
    },
  });
  if (errors.length) throw new Error(`API Extractor could not read dist:\n${errors.join('\n')}`);
  return readFileSync(join(folder, 'all.api.md'), 'utf8');
}

/** The names that each entry exports, and the declaration of all that they reach, less the comments. */
export function readDeclarations() {
  const report = inScratch({ 'entries.d.ts': allEntries }, extract);
  const namespace = /^declare namespace (\w+) \{\s*export \{([^}]*)\}\s*\}\nexport \{ \1 \}\n/gm;
  const lists = new Map([...report.matchAll(namespace)].map(([, name, list]) => [name, list]));
  const exports = entries.map(({ specifier }) => ({
    specifier,
    names: lists
      .get(namespaceOf(specifier))
      .split(',')
      .map((name) => name.trim())
      .sort(),
  }));
  const code = report
    .slice(report.indexOf('```ts') + '```ts'.length, report.lastIndexOf('```'))
    .replace(namespace, '')
    .replace(/^ *\/\/.*\n/gm, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
  return { exports, code };
}
