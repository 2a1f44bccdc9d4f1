/**
 * What a page holds after a forced collection: DOM nodes, listeners, and the bytes of its JavaScript heap.
 * Compiled code is counted apart, since it grows as functions get hot and not with what they do.
 */
export async function weighPage(page) {
  const session = await page.context().newCDPSession(page);
  const chunks = [];
  session.on('HeapProfiler.addHeapSnapshotChunk', ({ chunk }) => chunks.push(chunk));
  await session.send('HeapProfiler.collectGarbage');
  await session.send('HeapProfiler.takeHeapSnapshot');
  const { nodes, jsEventListeners } = await session.send('Memory.getDOMCounters');
  await session.detach();

  const { snapshot, nodes: cells } = JSON.parse(chunks.join(''));
  const { node_fields: fields, node_types: fieldTypes } = snapshot.meta;
  const [type, size] = ['type', 'self_size'].map((field) => fields.indexOf(field));
  const weight = { nodes, listeners: jsEventListeners, dataBytes: 0, codeBytes: 0 };
  for (let row = 0; row < cells.length; row += fields.length) {
    const kind = fieldTypes[type][cells[row + type]];
    // `native` is the browser's own memory, which holds the debugger's record of each request too.
    if (kind !== 'native') weight[kind === 'code' ? 'codeBytes' : 'dataBytes'] += cells[row + size];
  }
  return weight;
}
