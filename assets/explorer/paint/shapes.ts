// Each class's marker, for the canvas and the page alike.

import type { Tracer } from "./pens.ts";

const polygon = (corners: number, turn: number, radius: number, inner = radius) =>
  Array.from({ length: corners }, (_, i) => {
    const [angle, length] = [(2 * Math.PI * i) / corners + turn, i % 2 ? inner : radius];
    return [length * Math.sin(angle), -length * Math.cos(angle)];
  });

const cross = (turn: number) =>
  [0, 1, 2, 3].flatMap((arm) => {
    const [sin, cos] = [Math.sin(turn + (arm * Math.PI) / 2), Math.cos(turn + (arm * Math.PI) / 2)];
    return [-0.42, 0.42, 0.42].map((x, i) => {
      const y = i < 2 ? -1.22 : -0.42;
      return [x * cos - y * sin, x * sin + y * cos];
    });
  });

const SHAPES = [
  null, // a circle
  polygon(3, 0, 1.4),
  polygon(4, Math.PI / 4, 1.25),
  polygon(4, 0, 1.3),
  polygon(3, Math.PI, 1.4),
  cross(0),
  polygon(10, 0, 1.45, 0.65),
  cross(Math.PI / 4),
  polygon(3, Math.PI / 2, 1.4),
  [-1, 1, 0.25, 1, -1, -0.25].map((x, i) => [x, [-1, -1, 0, 1, 1, 0][i]]), // an hourglass
];

export function traceMark(path: Tracer, x: number, y: number, radius: number, shape: number): void {
  const corners = SHAPES[shape % SHAPES.length];
  if (!corners) {
    path.moveTo(x + radius, y);
    path.arc(x, y, radius, 0, 2 * Math.PI);
    return;
  }
  for (let i = 0; i < corners.length; i++)
    path[i ? "lineTo" : "moveTo"](x + corners[i][0] * radius, y + corners[i][1] * radius);
  path.closePath();
}

export function classStyle(number: number): string {
  const corners = SHAPES[number % SHAPES.length]?.map(
    ([x, y]) => `${(50 + 41 * x).toFixed(1)}% ${(52 + 41 * y).toFixed(1)}%`,
  );
  return `.c${number}{--class:var(--c${number})}.glyph.c${number}{clip-path:${corners ? `polygon(${corners})` : "circle(45%)"}}`;
}
