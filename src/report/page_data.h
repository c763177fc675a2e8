#pragma once

#include "gaps/method_text.h"
#include "report/report.h"
#include "util/json_writer.h"

#include <span>

/// The JSON that the page reads. web/types.d.ts describes it.
namespace whichtests {

/// The methods of each file.
std::vector<std::span<const Method>> group_methods_by_file(const GapAnalysis& analysis);

/// All that the treemaps and tables need.
void write_overview(JsonWriter& json, const Treemap& treemap, const PageExtras& extras);

/// What shows when a method is opened. The page parses a file's details only then.
class DetailWriter {
public:
    DetailWriter(const PageExtras& extras, const Range& range);
    void write(JsonWriter& json, std::span<const Method> file);

private:
    void write_source(JsonWriter& json, const Method& method);

    PageSource m_source;
    MethodReader m_reader;
    std::map<std::pair<std::string_view, std::int32_t>, const MethodRecommendations*> m_advice;
};

} // namespace whichtests
