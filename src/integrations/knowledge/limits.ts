/**
 * The most that one search tool holds. All of it is in the visitor's memory: in Node 20, 1,000 passages drawn from
 * 20,000 random words take 30 MB of heap, and 1,000 of 250 random Chinese characters take 149 MB.
 */
export const limits = {
  passages: 5000,
  /** Each gives two search terms, so they take far more memory than words do. */
  chineseCharacters: 500_000,
  documentCharacters: 2_000_000,
  indexBytes: 64 * 1024 * 1024,
  dimensions: 4096,
  titleCharacters: 300,
  urlCharacters: 2000,
  passageCharacters: 4000,
  queryCharacters: 500,
  results: 10,
  indexWaitMs: 30_000,
};
