// The JSON that src/report/page_data.cpp writes, and the part of d3-hierarchy that the page uses.

type Novelty = "added" | "modified";
type Shade = "added" | "modified" | "tested" | "accepted" | "plain";

interface Change {
  novelty: Novelty;
  author: string;
  uncommitted: boolean;
  tickets: string[];
  contributions: { commit: number; novelty: Novelty }[];
  unexecutedLines: number[];
  cause?: string;
  accepted?: string;
}

interface ChosenTest {
  id: string;
  seconds: number;
  covered: number;
  reason: string;
}

interface Overview {
  project: string;
  subject: string;
  view: string;
  changedOnly: boolean;
  accessorsLeftOut: number;
  notes: string[];
  stages: string[];
  commits: { id: string; author: string; date: string; subject: string; tickets: string[] }[];
  tickets: { id: string; title: string; status: string; assignee: string; url: string }[];
  selection: {
    everything: boolean;
    tests: ChosenTest[];
    manual: ChosenTest[];
    skipped: number;
    skippedSeconds: number;
    notes: string[];
  };
  files: { path: string; methods: [name: string, line: number, lines: number, stages: number[], change?: Change][] }[];
}

interface Details {
  source?: string;
  edits?: { at: number; added: number; removed: string[] }[];
  tests?: number[];
  testCount?: number;
  advice?: { testFile: string; tests: { name: string; path: string; line: number; weak: boolean; reason: string }[] };
}

/** A directory or a file. */
interface Group {
  name: string;
  path: string;
  groups: Group[];
  methods: Method[];
}

interface Method {
  name: string;
  line: number;
  lines: number;
  stages: number[];
  change?: Change;
  file: Group;
  /** The numbers of its file and of itself within the file. */
  detailsAt: [number, number];
}

/** All that the address holds. */
interface State {
  view: string;
  zoom: string;
  file: string;
  method: string;
  search: string;
  ticket: string;
  author: string;
  stage: string;
  changed: string;
  sort: string;
  theme: string;
}

interface Box {
  x0: number;
  y0: number;
  x1: number;
  y1: number;
}

interface Tile extends Box {
  data: Group | Method;
  value: number;
  depth: number;
  children?: Tile[];
  sum(value: (data: Group | Method) => number): Tile;
  sort(order: (one: Tile, other: Tile) => number): Tile;
  eachBefore(visit: (tile: Tile) => void): Tile;
}

interface TreemapLayout {
  (root: Tile): Tile;
  size(size: [number, number]): TreemapLayout;
  tile(method: unknown): TreemapLayout;
  paddingOuter(padding: (tile: Tile) => number): TreemapLayout;
  paddingTop(padding: (tile: Tile) => number): TreemapLayout;
}

declare const d3: {
  hierarchy(root: Group, children: (data: Group | Method) => (Group | Method)[] | undefined): Tile;
  treemap(): TreemapLayout;
  treemapSquarify: { ratio(ratio: number): unknown };
};
