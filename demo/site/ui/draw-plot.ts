import {
  ArcElement,
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  DoughnutController,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from 'chart.js';
import type { ChartData } from '../analytics/chart-data.js';
import { count, money, shortMoney } from '../format.js';
import { colorOf } from './palette.js';

Chart.register(
  ArcElement,
  BarController,
  BarElement,
  CategoryScale,
  DoughnutController,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
);
Chart.defaults.font.family = 'Inter, system-ui, sans-serif';
Chart.defaults.font.size = 11;

/** Draws the data on the canvas. The caller destroys the chart. */
export function drawPlot(canvas: HTMLCanvasElement, { type, metric, axis, labels, series }: ChartData) {
  const [exact, short] = metric === 'revenue' ? [money, shortMoney] : [count, count];
  // The style sheet gives the canvas these, for the light or the dark page.
  const { color: text, outlineColor: grid, backgroundColor: ground } = getComputedStyle(canvas);
  const sideways = type === 'bar' && axis !== 'month';
  const valueAxis = {
    beginAtZero: true,
    border: { display: false },
    grid: { color: grid, drawTicks: false },
    ticks: {
      color: text,
      maxTicksLimit: 5,
      padding: 8,
      callback: (value: string | number) => short(Number(value)),
    },
  };
  const labelAxis = {
    grid: { display: false },
    ticks: { color: text, maxRotation: 0, autoSkip: !sideways, autoSkipPadding: 10 },
  };

  const datasets = series.map(({ name, values }, index) => {
    const color = colorOf(index);
    const dataset = { label: name, data: values };
    if (type === 'pie')
      return { ...dataset, backgroundColor: values.map((_, slice) => colorOf(slice)), borderColor: ground };
    if (type === 'bar') return { ...dataset, backgroundColor: color, borderRadius: 3, maxBarThickness: 26 };
    return {
      ...dataset,
      borderColor: color,
      borderWidth: 2,
      pointBackgroundColor: color,
      pointRadius: 2.5,
      backgroundColor: series.length === 1 ? `${color}14` : color,
      fill: series.length === 1,
    };
  });

  return new Chart(canvas, {
    type: type === 'pie' ? 'doughnut' : type,
    data: { labels, datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      indexAxis: sideways ? 'y' : 'x',
      ...(type !== 'pie' && {
        interaction: { mode: 'index', intersect: false, axis: sideways ? 'y' : 'x' },
        scales: sideways ? { x: valueAxis, y: labelAxis } : { x: labelAxis, y: valueAxis },
      }),
      plugins: {
        tooltip: { callbacks: { label: ({ dataset, raw }) => ` ${dataset.label}: ${exact(Number(raw))}` } },
      },
    },
  });
}
