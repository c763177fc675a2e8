#pragma once

#include "cli/command.h"
#include "share/shared_storage.h"

namespace whichtests {

Option make_file_option();
/// The file that --file names, else the remote that the operand names, else the default remote.
std::unique_ptr<SharedStorage> get_share_location(Session& session);

} // namespace whichtests
