import type { results as english } from '../english/results.js';

export const results: typeof english = {
  yes: '是',
  no: '否',
  none: '无',
  empty: '空',
  showAll: '显示全部',
  showMore: (left) => `显示更多（还有 ${left} 项）`,
  showTable: '查看表格',
  showChart: '查看图表',
  noData: '暂无可绘制的数据。',
  chartTypes: { line: '折线图', bar: '条形图', pie: '饼图' },
};
