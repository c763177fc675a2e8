#include "runners/native/preload.h"

#include "runners/recorder_setup.h"
#include "util/error.h"
#include "util/paths.h"
#include "util/resources.h"

namespace whichtests {

bool preload_gcov_recorder(const Plan& plan, Invocation& invocation, const std::string& role) {
    if (list_resources("recorders/gcov").empty())
        return false;
    const std::string library = join_path(unpack_recorder(plan, "recorders/gcov"), "gcov_recorder.so");
    if (library.find_first_of(" :") != std::string::npos)
        throw Error("LD_PRELOAD cannot name the recorder at " + library,
                    "Set TMPDIR to a path without spaces or colons.");
    prepend_variable(invocation, "LD_PRELOAD", library, ':');
    // AddressSanitizer otherwise insists on being the first library.
    prepend_variable(invocation, "ASAN_OPTIONS", "verify_asan_link_order=0", ':');
    invocation.variables["WHICHTESTS_GCOV"] = role;
    return true;
}

} // namespace whichtests
