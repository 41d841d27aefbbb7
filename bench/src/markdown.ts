export function table(header: string[], rows: string[][]): string {
  const lines = [header, header.map(() => '---'), ...rows];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function figure(value: number): string {
  const digits = value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return value.toLocaleString('en', digits);
}

export const ms = (value: number) => `${figure(value)} ms`;
export const times = (ratio: number) => `${figure(ratio)}×`;
export const millions = (count: number) => `${figure(count / 1e6)} M`;

export function judged(shown: string, holds: boolean): string {
  return holds ? shown : `**${shown}, missed**`;
}
