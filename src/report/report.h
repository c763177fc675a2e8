#pragma once

#include "gaps/analysis.h"
#include "impact/selection.h"
#include "recommend/recommendations.h"
#include "trackers/tickets.h"

#include <array>

namespace whichtests {

enum class View : std::uint8_t { code, changes, coverage, gaps };
enum class Shown : std::uint8_t { all_code, changed_code };
enum class PageSource : std::uint8_t { included, left_out };

inline constexpr std::array<std::string_view, 4> view_names = {"code", "changes", "coverage", "gaps"};

/// What a treemap shows. The page only starts out with `view` and `shown`.
struct Treemap {
    std::string project;
    std::string subject; ///< What was compared, for display.
    GapAnalysis analysis;
    View view = View::gaps;
    Shown shown = Shown::all_code;
};

/// What the page has besides the treemaps.
struct PageExtras {
    TicketLookup tickets;
    Selection selection;
    RecommendationSet recommendations;
    PageSource source = PageSource::included;
};

std::string format_svg(const Treemap& treemap);
/// One HTML file that loads nothing else.
std::string format_page(const Treemap& treemap, const PageExtras& extras, const Range& range);

} // namespace whichtests
