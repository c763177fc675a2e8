#include "gaps/method.h"

#include <array>

namespace whichtests {
namespace {

struct CauseText {
    std::string_view name;
    std::string_view explanation;
};

constexpr std::array<CauseText, 6> cause_texts = {{
    {"no_run", "no run since it changed"},
    {"unmeasured", "no run could measure its file"},
    {"not_executed", "no run executed it"},
    {"shallow", "its last run is older than this shallow clone"},
    {"restored", "changed and changed back since its last run"},
    {"nested_not_executed", "no run executed a changed function nested in it"},
}};

} // namespace

std::string_view get_name(ChangeStatus status) {
    constexpr std::array<std::string_view, 3> names = {"unchanged", "added", "modified"};
    return names.at(static_cast<std::size_t>(status));
}

std::string_view get_name(GapCause cause) {
    return cause_texts.at(static_cast<std::size_t>(cause)).name;
}

std::string_view get_explanation(GapCause cause) {
    return cause_texts.at(static_cast<std::size_t>(cause)).explanation;
}

} // namespace whichtests
