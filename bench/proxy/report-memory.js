// Loaded ahead of the command, so that the benchmark can ask for its resident memory on any system.
process.on('disconnect', () => process.exit());
process.on('message', () =>
  process.send({ now: process.memoryUsage.rss() / 1e6, peak: (process.resourceUsage().maxRSS * 1024) / 1e6 }),
);
