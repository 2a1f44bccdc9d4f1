import type { answers as english } from '../english/answers.js';

export const answers: typeof english = {
  unverifiedMark: '未经核实',
  unverifiedFigures(texts) {
    const named =
      texts.length > 5 ? `${texts.slice(0, 4).join('、')} 等 ${texts.length} 项` : texts.join('、');
    return `以下数字未找到来源：${named}。`;
  },
  answerImage: '图片',
  loadImage: (host) => `从 ${host} 加载图片`,
  imageFailed: (host) => `图片加载失败，前往 ${host} 查看`,
  codeBlock: '代码',
  copyCode: '复制代码',
  answerTable: '表格',
  struckOut: (text) => `（已划掉：${text}）`,
  taskDone: '已完成',
  taskOpen: '未完成',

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
