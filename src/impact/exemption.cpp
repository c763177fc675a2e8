#include "impact/exemption.h"

#include <utility>

namespace whichtests {

std::string_view get_name(Exemption exemption) {
    switch (exemption) {
    case Exemption::passed_unaffected:
        return "passed-unaffected";
    case Exemption::change_reverted:
        return "change-reverted";
    case Exemption::failure_reverted:
        return "failure-reverted";
    case Exemption::skipped_by_runner:
        return "skipped-by-runner";
    case Exemption::refactoring:
        return "refactoring";
    case Exemption::new_file_declaration:
        return "new-file-declaration";
    case Exemption::type_checking_only:
        return "type-checking-only";
    case Exemption::loading_verified:
        return "loading-verified";
    case Exemption::unread_documentation:
        return "unread-documentation";
    case Exemption::unread_build_artifact:
        return "unread-build-artifact";
    case Exemption::unread_data:
        return "unread-data";
    }
    std::unreachable();
}

} // namespace whichtests
