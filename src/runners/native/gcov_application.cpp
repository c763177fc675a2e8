#include "runners/native/native_recording.h"
#include "runners/native/preload.h"

#include <algorithm>

namespace whichtests {
namespace {

void prepare_gcov_application(const Plan& plan, Invocation& invocation) {
    if (std::ranges::any_of(plan.sources, NativeSources::is_native))
        preload_gcov_recorder(plan, invocation, "manual");
}

void collect_gcov_application(const Plan& plan, Recording& recording) {
    NativeRecording native(plan, recording);
    for (ProcessLog& log : read_process_logs(plan)) {
        // In a manual run, child processes are traced like their parents.
        for (ProcessStep& step : log.steps)
            step.has_untraced_process = false;
        native.add_process(recording.intern_scope("manual"), log);
    }
}

const Registered<ApplicationRecorder> gcov_application_registration([] {
    return ApplicationRecorder{{"c", "cpp"}, prepare_gcov_application, collect_gcov_application};
});

} // namespace
} // namespace whichtests
