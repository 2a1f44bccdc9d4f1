import {
  ArcElement,
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  DoughnutController,
  Filler,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from 'chart.js';
import type { ChartData } from '../analytics/chart-data.js';
import { cycle } from '../data/random.js';
import { count, money, shortMoney } from '../format.js';

Chart.register(
  ArcElement,
  BarController,
  BarElement,
  CategoryScale,
  DoughnutController,
  Filler,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
);
Chart.defaults.font.family = 'Inter, system-ui, sans-serif';
Chart.defaults.font.size = 11;
Chart.defaults.color = '#5a6673';

// One for each member of the largest grouping, the reps.
const palette = [
  '#0f766e',
  '#e08a1e',
  '#4263c7',
  '#c2417f',
  '#63b3a9',
  '#7c5cc4',
  '#8a9a2b',
  '#b4532a',
  '#64748b',
  '#e5c04b',
  '#6db3ee',
  '#ee94b8',
  '#1e2f5c',
  '#3fae57',
  '#d63c3c',
  '#bda8ea',
];

/** Draws the data on the canvas. The caller destroys the chart. */
export function drawPlot(canvas: HTMLCanvasElement, { type, metric, axis, labels, series }: ChartData) {
  const [exact, short] = metric === 'revenue' ? [money, shortMoney] : [count, count];
  const sideways = type === 'bar' && axis !== 'month';
  const valueAxis = {
    beginAtZero: true,
    border: { display: false },
    grid: { color: '#edf0f3', drawTicks: false },
    ticks: { maxTicksLimit: 5, padding: 8, callback: (value: string | number) => short(Number(value)) },
  };
  const labelAxis = {
    grid: { display: false },
    ticks: { maxRotation: 0, autoSkip: !sideways, autoSkipPadding: 10 },
  };

  const datasets = series.map(({ name, values }, index) => {
    const color = cycle(palette, index);
    const dataset = { label: name, data: values };
    if (type === 'pie') return { ...dataset, backgroundColor: palette };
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
        legend: {
          display: type === 'pie' || series.length > 1,
          position: type === 'pie' ? 'right' : 'bottom',
          labels: { usePointStyle: true, boxWidth: 7, boxHeight: 7 },
        },
        tooltip: { callbacks: { label: ({ dataset, raw }) => ` ${dataset.label}: ${exact(Number(raw))}` } },
      },
    },
  });
}
