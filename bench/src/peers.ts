// Our graph, with the same text in its blocks, as iongraph and Graphviz want it.
import { probe, program } from './native.ts';

interface Bounds {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** The fields of `phiscope::scene::Scene` that the peers need. */
export interface Scene {
  nodes: { key: number; bounds: Bounds; rows: { code: { text: string } }[] }[];
  edges: { from: number; to: number; is_back_edge: boolean }[];
  regions: { key: number; bounds: Bounds }[];
}

interface IonBlock {
  id: number;
  predecessors: number[];
  successors: number[];
}

export function sceneOf(name: string): Scene {
  return probe('scene', program(name));
}

export function dotSource({ nodes, edges }: Scene): string {
  const boxes = nodes.map(({ key, rows }) => {
    const lines = [`b${key}`, ...rows.map((row) => row.code.text.replaceAll('"', '\\"'))];
    return `${key} [label="${lines.join('\\l')}\\l"]`;
  });
  const arrows = edges.map(({ from, to }) => `${from} -> ${to}`);
  return ['digraph {', 'node [shape=box fontname=monospace]', ...boxes, ...arrows, '}'].join('\n');
}

/** iongraph wants each loop to have one block that all its back edges go through. */
export function iongraphJson({ nodes, edges, regions }: Scene): string {
  const headers = new Set(edges.filter((edge) => edge.is_back_edge).map((edge) => edge.to));
  const loops = regions.filter((region) => headers.has(region.key));
  const blocks = new Map<string, IonBlock>();
  let instructionCount = 0;
  const instruction = (opcode: string) => {
    const id = ++instructionCount;
    return { ptr: id, id, opcode, attributes: [], inputs: [], uses: [], memInputs: [], type: '' };
  };
  const block = (loopDepth: number, attributes: string[], lines: string[]) => {
    const [id, instructions] = [blocks.size, lines.map(instruction)];
    return {
      ptr: id + 1,
      id,
      loopDepth,
      attributes,
      instructions,
      predecessors: [],
      successors: [],
    };
  };
  const link = (fromName: string, toName: string) => {
    const [from, to] = [blocks.get(fromName), blocks.get(toName)];
    if (!from || !to) throw new Error(`no edge from ${fromName} to ${toName}`);
    from.successors.push(to.id);
    to.predecessors.push(from.id);
  };

  for (const { key, bounds, rows } of nodes) {
    const depth = loops.filter((loop) => holds(loop.bounds, bounds)).length;
    const lines = rows.map((row) => row.code.text);
    blocks.set(`${key}`, block(depth, headers.has(key) ? ['loopheader'] : [], lines));
    if (headers.has(key)) {
      blocks.set(`back to ${key}`, block(depth, ['backedge'], []));
      link(`back to ${key}`, `${key}`);
    }
  }
  for (const { from, to, is_back_edge } of edges) {
    link(`${from}`, is_back_edge ? `back to ${to}` : `${to}`);
  }
  return JSON.stringify({ name: '', mir: { blocks: [...blocks.values()] }, lir: { blocks: [] } });
}

function holds(area: Bounds, { x, y }: Bounds): boolean {
  return area.x < x && x < area.x + area.width && area.y < y && y < area.y + area.height;
}
