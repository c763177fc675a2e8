#pragma once

#include "recording/edit_watch.h"
#include "recording/recording.h"
#include "runners/runner.h"
#include "util/files.h"
#include "workspace/workspace.h"

namespace whichtests {

/// The steps that test runs and manual runs share: the Plan before the command, and the Run after it.
class Execution {
public:
    Execution(Workspace& workspace, ArgumentList command);

    Plan& get_plan() { return m_plan; }
    /// Adds the events files to `recording`, and returns its run. `languages` are the recorded ones, and every test
    /// depends on `command_inputs`.
    Run finish_run(Recording& recording, const std::vector<std::string>& languages, bool interrupted,
                   const RecordedScope& command_inputs = {});
    /// After finish_run(), returns the recorders' notes and those about files that were edited during the run.
    const std::vector<std::string>& get_notes() const { return m_notes; }

private:
    Workspace& m_workspace;
    TemporaryDirectory m_scratch;
    EditWatch m_watch;
    ObjectId m_head;
    Plan m_plan;
    std::vector<std::string> m_notes;
};

} // namespace whichtests
