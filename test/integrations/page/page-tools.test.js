import { assertTool } from 'agent-chat';
import { pageTools } from 'agent-chat/page';
import { expect, test } from 'vitest';

test('on a server it gives four valid tools, and the same ones for the same options', () => {
  const tools = pageTools({ paths: ['/orders/*'] });
  expect(tools.map(({ name }) => name)).toEqual(['read_page', 'fill_form', 'press', 'open_page']);
  for (const tool of tools) assertTool(tool);
  expect(pageTools({ paths: ['/orders/*'] })[3]).toBe(tools[3]);
  expect(pageTools()[3]).not.toBe(tools[3]);
});

test.each([
  [{ path: ['/orders'] }, 'no option "path"'],
  [{ paths: '/orders' }, 'options.paths must be a list'],
  [{ paths: ['orders'] }, 'start with / or #'],
  [{ paths: ['/orders/**'] }, 'one segment'],
  [{ maxCharacters: 10 }, 'from 2000'],
])('the options %j are refused', (options, message) => {
  expect(() => pageTools(options)).toThrow(message);
});
