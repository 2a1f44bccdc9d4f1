import {
  ArcElement,
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  DoughnutController,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from 'chart.js';
import type { ChartView } from './renderer.js';

/** The panel's language, font and resolved colours. */
export interface Look {
  locale: string;
  font: { family: string; size: number };
  text: string;
  label: string;
  grid: string;
  ground: string;
  hues: string[];
  /** Lays bars on their side. Default: when their names would not fit under them. */
  sideways?: boolean;
}

export type Plot = Pick<Chart, 'destroy'>;

/** Lines differ by more than colour. */
const pointStyles = ['circle', 'rect', 'triangle', 'rectRot'] as const;
const longestTick = 16;

/** Draws on the canvas, leaving chart.js's defaults alone, since the page may share them. The caller destroys it. */
export function drawPlot(canvas: HTMLCanvasElement, chart: ChartView, look: Look): Plot {
  Chart.register(ArcElement, BarController, BarElement, CategoryScale, DoughnutController);
  Chart.register(LinearScale, LineController, LineElement, PointElement, Tooltip);
  const { type, format } = chart;
  const { locale, font, ground } = look;
  const labels = chart.labels.map(String);
  const exact = new Intl.NumberFormat(locale, format).format;
  const short = new Intl.NumberFormat(locale, {
    ...format,
    notation: 'compact',
    maximumSignificantDigits: 4,
  });
  // Names do not fit under upright bars in a narrow panel.
  const sideways = type === 'bar' && (look.sideways ?? (labels.length <= 12 && labels.join('').length > 30));

  const ticks = { color: look.label, font };
  const valueAxis = {
    beginAtZero: type === 'bar',
    border: { display: false },
    grid: { color: look.grid, drawTicks: false },
    ticks: {
      ...ticks,
      maxTicksLimit: 5,
      padding: 8,
      callback: (value: unknown) => short.format(Number(value)),
    },
  };
  const tick = (index: unknown) => {
    const letters = [...(labels[Number(index)] ?? '')];
    return letters.length > longestTick ? `${letters.slice(0, longestTick - 1).join('')}…` : letters.join('');
  };
  const labelAxis = {
    border: { color: look.grid },
    grid: { display: false },
    ticks: { ...ticks, maxRotation: 0, autoSkip: !sideways, autoSkipPadding: 10, callback: tick },
  };

  const datasets = chart.series.map(({ name, values }, index) => {
    const hue = type === 'pie' ? look.hues : look.hues[index];
    const edge = type === 'pie' ? ground : hue;
    const colours = {
      backgroundColor: hue,
      hoverBackgroundColor: hue,
      borderColor: edge,
      hoverBorderColor: edge,
    };
    const shape = {
      pie: { borderWidth: 2 },
      bar: { borderRadius: 3, maxBarThickness: 28 },
      line: { borderWidth: 2, pointStyle: pointStyles[index % 4], pointRadius: labels.length > 40 ? 0 : 3 },
    }[type];
    return { label: name, data: [...values], ...colours, ...shape };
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
        legend: { display: false },
        tooltip: {
          backgroundColor: look.text,
          titleColor: ground,
          bodyColor: ground,
          titleFont: font,
          bodyFont: font,
          boxPadding: 4,
          filter: ({ raw }) => raw !== null,
          callbacks: { label: ({ dataset, raw }) => `${dataset.label}: ${exact(Number(raw))}` },
        },
      },
    },
  });
}
