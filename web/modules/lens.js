// What the filters and the view make of each method.

import { listAuthors, overview } from "web/modules/model.js";

/** @type {Record<string, Partial<Record<Shade, string>>>} */
const meanings = {
  gaps: {
    added: "added, untested",
    modified: "modified, untested",
    tested: "tested",
    accepted: "accepted",
    plain: "unchanged",
  },
  changes: { added: "added", modified: "modified", plain: "unchanged" },
  ticket: { added: "added", modified: "modified" },
  coverage: { tested: "executed", plain: "not executed" },
  code: { plain: "in all" },
};

export class Lens {
  /** @param {State} state */
  constructor(state) {
    this.state = state;
    this.meanings = meanings[state.view] ?? meanings.gaps;
    if (state.ticket || state.author) {
      if (this.meanings.plain === "unchanged") this.meanings = { ...this.meanings, plain: "other" };
    }
    this.stage = overview.stages.indexOf(state.stage);
    this.words = state.search.toLowerCase().split(/\s+/).filter(Boolean);
    // In the views that do not colour changes, a filter on them would otherwise do nothing.
    const isBlindToChanges = state.view === "code" || state.view === "coverage";
    this.changedOnly =
      state.changed === "yes" || state.view === "ticket" || (isBlindToChanges && Boolean(state.ticket || state.author));
  }

  /** Equal for lenses that show the same methods. */
  get selectionKey() {
    return JSON.stringify([
      this.words,
      this.changedOnly && [this.state.ticket, this.state.author, this.state.view === "ticket"],
    ]);
  }

  /**
   * Nothing if it is unchanged, or changed by others than the filters name.
   * @param {Method} method
   * @returns {Novelty | undefined}
   */
  novelty(method) {
    const { view, ticket, author } = this.state;
    if (!method.change || (author && !listAuthors(method).includes(author))) return undefined;
    if (!ticket) return view === "ticket" ? undefined : method.change.novelty;
    return method.change.contributions.find(({ commit }) => overview.commits[commit].tickets.includes(ticket))?.novelty;
  }

  /** @param {Method} method */
  isExecuted({ stages }) {
    return this.state.stage ? stages.includes(this.stage) : stages.length > 0;
  }

  /**
   * Its shade in the view of gaps.
   * @param {Method} method
   * @returns {Shade}
   */
  verdict(method) {
    const novelty = this.novelty(method);
    if (!novelty) return "plain";
    if (this.isExecuted(method)) return "tested";
    return method.change?.accepted ? "accepted" : novelty;
  }

  /** @param {Method} method */
  isGap(method) {
    return ["added", "modified"].includes(this.verdict(method));
  }

  /**
   * Why it is untested.
   * @param {Method} method
   */
  cause(method) {
    return method.change?.cause ?? "only other stages executed it";
  }

  /**
   * @param {Method} method
   * @returns {Shade}
   */
  shade(method) {
    switch (this.state.view) {
      case "code":
        return "plain";
      case "coverage":
        return this.isExecuted(method) ? "tested" : "plain";
      case "changes":
      case "ticket":
        return this.novelty(method) ?? "plain";
      default:
        return this.verdict(method);
    }
  }

  /** @param {Method} method */
  shows(method) {
    if (this.changedOnly && !this.novelty(method)) return false;
    return this.words.length === 0 || this.matches(`${method.file.path} ${method.name}`);
  }

  /** @param {string} text */
  matches(text) {
    const lower = text.toLowerCase();
    return this.words.every((word) => lower.includes(word));
  }
}

/**
 * @param {Method[]} methods
 * @param {(method: Method) => Shade} shadeOf
 */
export function countShades(methods, shadeOf) {
  const counts = { added: 0, modified: 0, tested: 0, accepted: 0, plain: 0 };
  for (const method of methods) counts[shadeOf(method)] += 1;
  return counts;
}

/**
 * @param {Method[]} methods
 * @param {Lens} lens
 */
export function countGaps(methods, lens) {
  const counts = countShades(methods, (method) => lens.verdict(method));
  return { ...counts, changed: methods.length - counts.plain, gaps: counts.added + counts.modified };
}
